using System;
using System.Linq;
using System.Security.Cryptography.X509Certificates;
using Pineal;
using static Scenarios.Program;

namespace Scenarios
{
    internal static class Linking
    {
        public static void Count(string last)
        {
            using var yard = new Yard();
            yard.NoteWork();
            yard.Finish("count", yard.Bridge.Adopt(yard.Bob, "count", new[] { Value.Parse(last) }));
            yard.Bridge.Flush();
            Note("state", yard.Bridge.State.ToString());
        }

        public static void Large()
        {
            using var yard = new Yard(new BridgeOptions { MaxSize = 1024 });
            yard.NoteWork();
            for (var number = 0; number < 300; number++)
            {
                yard.AddCrate($"crate {number}", number % 10, number / 30);
            }
            yard.AddCrate("long", 2, 2, string.Concat(Enumerable.Repeat("é🔥", 3000)));
            yard.Finish("view", yard.Bridge.View(yard.Ann));
            yard.Finish("read", yard.Bridge.Adopt(yard.Bob, "read_out", new Value[] { "long" }));
        }

        public static void Secure(string certificate)
        {
            using var trusted = certificate == "none" ? null : new X509Certificate(certificate);
            using var yard = new Yard(new BridgeOptions { Certificate = trusted });
            yard.NoteWork();
            yard.Finish("work", yard.Bridge.Request(yard.Ann, "work", "in secret"));
        }

        /// <summary>Plays until the session ends by itself.</summary>
        public static void Endure(string seconds)
        {
            var timeout = TimeSpan.FromSeconds(Value.Parse(seconds).AsDouble());
            using var yard = new Yard(new BridgeOptions { ConnectTimeout = timeout });
            yard.NoteWork();
            var order = yard.Bridge.Why(yard.Bob);
            try
            {
                yard.Until(() => false);
            }
            finally
            {
                yard.Frame();
                Note("after", Value.List(yard.Bridge.State.ToString(), order.State.ToString(), order.Code));
            }
        }

        /// <summary>Plays on with its first step unanswered, and then calls nothing until it is given a line.</summary>
        public static void Unanswered()
        {
            using var yard = new Yard();
            yard.NoteWork();
            yard.Bridge.Wait();
            for (var frame = 0; frame < 100; frame++)
            {
                yard.Ann.Load++;
                yard.Bridge.Update(Yard.Dt);
            }
            Note("answered", yard.Bridge.Poll());
            Console.ReadLine();
            yard.Bridge.Flush();
            Note("answered", yard.Bridge.Poll());
        }

        /// <summary>As when a scene is loaded again.</summary>
        public static void Restarts()
        {
            for (var scene = 0; scene < 3; scene++)
            {
                using var yard = new Yard();
                yard.NoteWork();
                yard.Finish("scene", yard.Bridge.Request(yard.Ann, "work", "again"));
            }
        }
    }
}
