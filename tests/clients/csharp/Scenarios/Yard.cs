using System;
using System.Collections.Generic;
using System.Threading;
using Pineal;

namespace Scenarios
{
    internal sealed class Worker
    {
        public Point Pos;
        public string Name = "";
        public int Load;
    }

    internal class Crate
    {
        public Point Pos;
        public string Label = "";
        public bool Destroyed;
        public double Weight;
    }

    /// <summary>The game of yard.yaml, which notes what it sees for the test to judge.</summary>
    internal sealed class Yard : IDisposable
    {
        public const double Dt = 0.1;

        public Yard(BridgeOptions? options = null, bool wholeCells = false)
        {
            Bridge = new Bridge(options: options) { Log = line => Program.Note("log", Touch(line)) };
            Bridge.Expose<Worker>("Worker")
                .Property("pos", it => Touch(it).Pos, (it, to) => Touch(it).Pos = Round(to.AsPoint()))
                .Property("name", it => it.Name)
                .Property("load", it => it.Load);
            Bridge.Expose<Crate>("Crate")
                .Property("pos", it => it.Pos)
                .Property("label", it => it.Destroyed ? throw new ObjectDisposedException("crate") : it.Label)
                .Property("open", _ => false)
                .Property("weight", it => it.Weight);
            Ann = Bridge.Add("ann", new Worker { Pos = new Point(1.5, 1.5) });
            Bob = Bridge.Add("bob", new Worker { Pos = new Point(2.5, 2.5) }, "hand",
                parameters: Value.Map(("prefix", "heard ")));

            Point Round(Point place) => wholeCells ? new Point(Math.Floor(place.X), Math.Floor(place.Y)) : place;
        }

        public Bridge Bridge { get; }

        /// <summary>A player's body.</summary>
        public Worker Ann { get; }

        /// <summary>An agent.</summary>
        public Worker Bob { get; }

        public static T Touch<T>(T value) => MainThread.It.Touch(value);

        /// <summary>Gives "work" a handler that notes what was asked, in the list that it returns.</summary>
        public List<string> NoteWork()
        {
            var done = new List<string>();
            Bridge.On("work", act =>
            {
                done.Add(Touch(act).Args["how"].AsString());
                Program.Note("work", done[^1]);
                act.Result = ++act.Me<Worker>().Load;
            });
            return done;
        }

        public Crate AddCrate(string id, double x, double y, string label = "") =>
            Bridge.Add(id, new Crate { Pos = new Point(x, y), Label = label });

        public void Frame()
        {
            Bridge.Update(Dt);
            do
            {
                MainThread.It.Pump();
                Thread.Sleep(1);  // Leaves the core to the server.
            }
            while (Bridge.Lockstep && !Bridge.Poll() && Bridge.State != BridgeState.Closed);
        }

        public void Until(Func<bool> done)
        {
            while (!done())
            {
                Frame();
            }
        }

        /// <summary>Plays until the order has ended, and notes how.</summary>
        public Value Finish(string name, Order order)
        {
            Until(() => order.Done);
            Program.Note(name, Value.List(order.State.ToString(), order.Code, order.Reason, order.Value));
            return order.Value;
        }

        public void Dispose() => Bridge.Dispose();
    }
}
