using System;
using System.Collections;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Pineal;
using UnityEngine;
using static Scenarios.Program;

namespace Scenarios
{
    internal static class Acting
    {
        public static void UnitySample()
        {
            const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Instance;
            var scene = new SwapScene { url = "" };
            Message("Start");
            while (GameObject.Latest[PrimitiveType.Sphere].activeSelf)
            {
                Message("Update");
                MainThread.It.Pump();
                Thread.Sleep(1);
            }
            // So that the recording has the end of the last action.
            ((Bridge)typeof(SwapScene).GetField("bridge", Hidden).GetValue(scene)).Flush();
            Message("OnDestroy");

            void Message(string name) => typeof(SwapScene).GetMethod(name, Hidden).Invoke(scene, null);
        }

        public static void Handlers()
        {
            using var yard = new Yard();
            yard.Bridge.On("work", act => Work(act));
            foreach (var how in new[] { "jam", "crash", "late", "wait", "nan", "misspell", "reenter", "last" })
            {
                yard.Finish(how, yard.Bridge.Request(yard.Ann, "work", how));
            }

            IEnumerator Work(Act act)
            {
                switch (act.Args["how"].AsString())
                {
                    case "jam":
                        throw new ActionFailedException("it has jammed", "jammed");
                    case "crash":
                        throw new InvalidOperationException("oops");
                    case "late":
                        yield return null;
                        throw new ActionFailedException("too heavy");
                    case "wait":
                        yield return new Version();
                        break;
                    case "nan":
                        act.Result = double.NaN;
                        break;
                    case "misspell":
                        act.Arg<Crate>("who");
                        break;
                    case "reenter":
                        yard.Bridge.Update(0);
                        break;
                    default:
                        yield return Spend(act, 3);
                        break;
                }
            }

            static IEnumerator Spend(Act act, int frames)
            {
                var spent = act.DeltaTime;
                for (; frames > 0; frames--)
                {
                    yield return null;
                    spent += Yard.Touch(act).DeltaTime;
                }
                act.Result = spent;
            }
        }

        public static void Cancelling()
        {
            using var yard = new Yard();
            var (bridge, begun) = (yard.Bridge, 0);
            bridge.On("work", Work);
            var order = Begin("called off");
            order.Cancel();
            yard.Finish("called off", order);
            order = Begin("stunned");
            bridge.Interrupt(yard.Ann);
            yard.Finish("stunned", order);
            order = Begin("removed");
            bridge.Remove(yard.Ann);
            yard.Finish("removed", order);
            bridge.Add("ann", yard.Ann);
            yard.Finish("quit", Begin("quit"));
            Note("state", bridge.State.ToString());
            yard.Finish("too late", bridge.Why(yard.Bob));

            Order Begin(string how)
            {
                var (request, before) = (bridge.Request(yard.Ann, "work", how), begun);
                yard.Until(() => begun > before);
                return request;
            }

            IEnumerator Work(Act act)
            {
                begun++;
                try
                {
                    while (true)
                    {
                        yield return null;
                        if (act.Args["how"] == "quit")
                        {
                            bridge.Dispose();
                        }
                    }
                }
                finally
                {
                    Note("stopped", Value.List(Yard.Touch(act).Args["how"], act.Cancellation.IsCancellationRequested));
                }
            }
        }

        public static void Tasks(string context)
        {
            SynchronizationContext.SetSynchronizationContext(context == "none" ? null : MainThread.It);
            using var yard = new Yard();
            var (waiting, stopped) = (false, false);
            yard.Bridge.On("work", async act =>
            {
                await Task.Yield();
                var seen = await yard.Bridge.View(Yard.Touch(act).Me<Worker>());
                await Task.Delay(1);
                if (Yard.Touch(act).Args["how"] == "for ever")
                {
                    waiting = true;
                    await Task.WhenAny(Task.Delay(Timeout.Infinite, act.Cancellation));
                    stopped = Yard.Touch(true);
                }
                act.Result = act.Args["how"] == "badly" ? await yard.Bridge.Request(yard.Bob, "fly") : seen;
            });
            yard.Finish("well", yard.Bridge.Request(yard.Ann, "work", "well"));
            yard.Finish("badly", yard.Bridge.Request(yard.Ann, "work", "badly"));
            var order = yard.Bridge.Request(yard.Ann, "work", "for ever");
            yard.Until(() => waiting);
            order.Cancel();
            yard.Finish("for ever", order);
            yard.Until(() => stopped);
        }

        public static void Orders()
        {
            using var yard = new Yard();
            var (bridge, done) = (yard.Bridge, yard.NoteWork());
            bridge.Said += _ => throw new InvalidOperationException("a bad listener");
            bridge.Said += said => Note("said", Value.List(Yard.Touch(said).Agent,
                Value.List(said.To!), said.Performative, said.Channel, said.Content, said.Text));
            const string Odd = "Zoë 火 🔥 \"\\\n\0";
            yard.AddCrate(Odd, 3.5, 3.5, Odd);
            yard.Finish("say", bridge.Say(yard.Ann, Odd, new[] { yard.Bob }));
            yard.Finish("adopt", bridge.Adopt(yard.Bob, "read_out", new Value[] { Odd }, priority: 2));
            bridge.Emit("Bang", ("pos", new Point(3, 2)), ("what", "a shot"));
            yard.Until(() => done.Count == 2);

            yard.Finish("suspend", bridge.Suspend("bob"));
            var counting = bridge.Adopt("bob", "count", new Value[] { 2 });
            yard.Finish("why not", bridge.WhyNot(yard.Bob, "count"));
            var saved = yard.Finish("save", bridge.Save()).AsString();
            Note("while suspended", done.Count);
            yard.Finish("resume", bridge.Resume(yard.Bob));
            yard.Finish("why", bridge.Why(yard.Bob).Then(order => Note("then", Yard.Touch(order).Done)));
            yard.Finish("count", counting);
            Note("time", bridge.Time);
            yard.Finish("load", bridge.Load(saved));
            Note("time", bridge.Time);
            yard.Finish("nobody", bridge.View("nobody"));
        }

        public static void Turns()
        {
            using var yard = new Yard();
            var done = yard.NoteWork();
            yard.Bridge.Adopt(yard.Bob, "count", new Value[] { 9 });
            yard.Bridge.Wait();
            for (var turn = 0; turn < 4; turn++)
            {
                yard.Bridge.Turn(yard.Bob);
                yard.Bridge.Wait();
                Note("done", done.Count);
            }
        }

        public static void CommandersTurns()
        {
            using var yard = new Yard();
            var turn = "";
            yard.Bridge.On("work", _ => Work());
            yard.Bridge.Expose<Version>("Foreman");
            yard.Bridge.Adopt(yard.Bridge.Add("boss", new Version(), "hand"), "set_to_work", new Value[] { "ann" });
            yard.Bridge.Wait();
            foreach (var agent in new[] { "boss", "bob", "bob", "boss", "bob", "boss" })
            {
                yard.Bridge.Turn(turn = agent);
                yard.Bridge.Wait();
            }

            IEnumerator Work()
            {
                while (true)
                {
                    yield return null;
                    Note("resumed", turn);
                }
            }
        }
    }
}
