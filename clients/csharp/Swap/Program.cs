// Two firefighters each hold the tool that the other needs. The game only says what exists and what an action does.
// Who asks whom, and what is done when, comes from the minds on the server.
using System;
using System.Diagnostics;
using System.Threading;
using Pineal;

namespace Swap
{
    internal sealed class Firefighter
    {
        public Point Pos;
        public string Role = "", Tool = "";
    }

    internal sealed class Door
    {
        public Point Pos;
        public bool Open;
    }

    internal sealed class Fire
    {
        public Point Pos;
        public bool Burning = true;
    }

    internal static class Program
    {
        private const double Frame = 1.0 / 30, TimeLimit = 120;  // Seconds.

        private static readonly string[] House =
        {
            "......######",
            "......#....#",
            "...........#",
            "......#....#",
            "......######",
        };

        private static int Main()
        {
            try
            {
                using var bridge = new Bridge();
                return Play(bridge, SetUp(bridge)) ? 0 : 1;
            }
            catch (Exception error) when (error is BridgeException or ArgumentException)
            {
                Console.Error.WriteLine(error.Message);
                return 2;
            }
        }

        private static Fire SetUp(Bridge bridge)
        {
            bridge.Expose<Firefighter>("Firefighter")
                .Property("pos", it => it.Pos, (it, to) => it.Pos = to.AsPoint())
                .Property("role", it => it.Role)
                .Property("tool", it => it.Tool);
            bridge.Expose<Door>("Door").Property("pos", it => it.Pos).Property("open", it => it.Open);
            bridge.Expose<Fire>("Fire").Property("pos", it => it.Pos).Property("burning", it => it.Burning);

            bridge.On("swap", act =>
            {
                var (me, mate) = (act.Me<Firefighter>(), act.Arg<Firefighter>("mate"));
                (me.Tool, mate.Tool) = (mate.Tool, me.Tool);
                Tell(me, $"takes the {me.Tool}, and hands over the {mate.Tool}");
            });
            bridge.On("chop", act =>
            {
                act.Arg<Door>("door").Open = true;
                Tell(act.Me<Firefighter>(), "chops the door open");
            });
            bridge.On("spray", act =>
            {
                act.Arg<Fire>("fire").Burning = false;
                Tell(act.Me<Firefighter>(), "puts the fire out");
            });
            bridge.Said += speech => Tell(speech.Agent, $"says: {speech.Text}");

            bridge.SetLevel(House);
            bridge.Add("door", new Door { Pos = new Point(6.5, 2.5) });
            var fire = bridge.Add("fire", new Fire { Pos = new Point(9.5, 1.5) });
            var ann = new Firefighter { Pos = new Point(1.5, 0.5), Role = "opener", Tool = "hose" };
            var bob = new Firefighter { Pos = new Point(1.5, 4.5), Role = "sprayer", Tool = "axe" };
            bridge.Add("ann", ann, mind: "crew");
            bridge.Add("bob", bob, mind: "crew", knows: new[] { fire });
            return fire;

            void Tell(object who, string news) =>
                Console.WriteLine($"{bridge.Time,5:F1} s  {bridge.IdOf(who)} {news}");
        }

        private static bool Play(Bridge bridge, Fire fire)
        {
            bridge.Wait();
            var clock = Stopwatch.StartNew();
            while (fire.Burning && bridge.Time < TimeLimit)
            {
                // In lock-step the game waits for the minds, so frames of one length can run as fast as they think.
                var dt = Frame;
                if (!bridge.Lockstep)
                {
                    Thread.Sleep(TimeSpan.FromSeconds(Frame));
                    dt = clock.Elapsed.TotalSeconds;
                    clock.Restart();
                }
                bridge.Update(dt);
                if (bridge.Lockstep)
                {
                    bridge.Wait();
                }
            }
            bridge.Flush();
            if (fire.Burning)
            {
                Console.Error.WriteLine($"The fire still burns after {TimeLimit} s.");
            }
            return !fire.Burning;
        }
    }
}
