using System;
using System.Collections;
using System.IO;
using System.Linq;
using Pineal;
using static Scenarios.Program;

namespace Scenarios
{
    internal static class Mirroring
    {
        public static void Json(string path)
        {
            foreach (var text in Value.Parse(File.ReadAllText(path)).AsList().Select(each => each.AsString()))
            {
                Try("error", () =>
                {
                    var (value, again) = (Value.Parse(text), Value.Parse(Value.Parse(text).ToString()));
                    Note("read", Value.List(value, value == again && value.GetHashCode() == again.GetHashCode()));
                });
            }
            Note("points", Value.List(
                new Point(1, -2.5) == Value.List(1, -2.5), new Point(1, 2) == (Value)new Point(1, 2, 0)));
        }

        public static void Mistakes()
        {
            Try("address", () => new Bridge("http://127.0.0.1/").Dispose());
            Try("size", () => new Bridge(options: new BridgeOptions { MaxSize = 10 }).Dispose());
            using var yard = new Yard();
            var bridge = yard.Bridge;
            yard.NoteWork();
            Try("same id", () => yard.AddCrate("ann", 1, 1));
            Try("same object", () => bridge.Add("anne", yard.Ann));
            Try("no class", () => bridge.Add("v", new Version()));
            Try("nan", () => yard.AddCrate("c", double.NaN, 1));
            Try("stranger", () => bridge.Why(new Worker()));
            Try("dt", () => bridge.Update(-1));
            Try("deep", () => bridge.Say(yard.Ann, Nested(28)));
            Try("scale", () => bridge.SetLevel(new[] { "." }, 0));
            Try("second handler", () => yard.NoteWork());
            Try("early turn", () => bridge.Turn(yard.Bob));
            bridge.Wait();
            Try("late handler", () => bridge.On("unseal", _ => { }));
            Environment.SetEnvironmentVariable("PINEAL_TOKEN", null);
            Try("token", () => new Bridge().Dispose());

            var ghosts = bridge.Expose<Version>("Ghost").Property("pos", _ => new Point(0, 0));
            bridge.Add("ghost", new Version());
            Try("late property", () => ghosts.Property("age", _ => 1));
            bridge.Add("deep", new Worker(), "hand", parameters: Nested(27));
            var (broken, shut) = (yard.AddCrate("broken", 3, 3), bridge.Add("shut", new Barrel()));
            (broken.Destroyed, shut.Weight) = (true, double.PositiveInfinity);
            yard.Finish("unseal", bridge.Request(yard.Ann, "unseal", "shut"));
            yard.Finish("again", bridge.Request(yard.Ann, "unseal", "shut"));
            yard.Finish("work", bridge.Request(yard.Ann, "work", "on"));

            static Value Nested(int depth) => depth == 0 ? 1 : Value.List(Nested(depth - 1));
        }

        public static void Entities()
        {
            using var yard = new Yard();
            yard.NoteWork();
            yard.Bridge.SetLevel(new[] { "....#.", "....#.", "....#." }, legend: Value.Map(("#", "wall")));
            var (near, far) = (yard.AddCrate("near", 3.5, 1.5), yard.AddCrate("far", 5.5, 1.5));
            yard.Bridge.Remove(yard.AddCrate("brief", 2.5, 1.5));
            Look();
            far.Pos = new Point(0.5, 0.5);
            yard.Bridge.Remove("near");
            Look();
            yard.Bridge.Remove(far);
            yard.AddCrate("far", 5.5, 0.5);
            yard.Bridge.Add("near", near);
            Look();
            Note("found", Value.List(yard.Bridge.Find("near") == near, yard.Bridge.Find("brief") is null));

            void Look() => yard.Finish("view", yard.Bridge.View(yard.Ann));
        }

        public static void Rounded()
        {
            using var yard = new Yard(wholeCells: true);
            yard.NoteWork();
            yard.Finish("walk", yard.Bridge.Request(yard.Ann, "goto", new Point(9, 1.5)));
            Note("pos", yard.Ann.Pos);
        }

        public static void Teleport()
        {
            using var yard = new Yard();
            yard.NoteWork();
            var walk = yard.Bridge.Request(yard.Ann, "goto", new Point(1e4, 1.5));
            for (var nudge = 1e-6; yard.Ann.Pos.X < 5; nudge = -nudge)
            {
                yard.Frame();
                yard.Ann.Pos = new Point(yard.Ann.Pos.X, yard.Ann.Pos.Y + nudge);
            }
            yard.Ann.Pos = new Point(-1e4, 1.5);
            yard.Bridge.Flush();
            yard.Until(() => yard.Ann.Pos.X > -1e4);
            Note("after", Value.List(yard.Ann.Pos.X, walk.Done));
        }

        public static void OwnMovementAndSight()
        {
            using var yard = new Yard();
            var bridge = yard.Bridge;
            yard.NoteWork();
            bridge.On("goto", Walk);
            // The level has a wall that the game's own sight and movement know nothing of.
            bridge.SetLevel(new[] { "....#.....", "....#.....", "....#.....", ".........." });
            var veiled = yard.AddCrate("veiled", 2.5, 0.5);
            yard.AddCrate("remote", 99, 0.5);
            yard.AddCrate("beyond", 7.5, 1.5);
            bridge.LineOfSight = (watcher, other) =>
            {
                Note("asked", Value.List(bridge.IdOf(Yard.Touch(watcher)), bridge.IdOf(other)));
                return other != veiled;
            };
            yard.Finish("view", bridge.View(yard.Ann));
            bridge.LineOfSight = null;
            yard.Finish("view", bridge.View(yard.Ann));
            yard.Finish("walk", bridge.Request(yard.Ann, "goto", new Point(6.5, 1.5)));

            static IEnumerator Walk(Act act)
            {
                var (me, place) = (act.Me<Worker>(), act.Args["place"].AsPoint());
                while (me.Pos.DistanceTo(place) > act.Args["within"].AsDouble())
                {
                    yield return null;
                    me.Pos = new Point(Math.Min(me.Pos.X + 10 * act.DeltaTime, place.X), me.Pos.Y);
                    Note("pos", me.Pos);
                }
            }
        }

        private sealed class Barrel : Crate { }
    }
}
