#nullable enable
using System;
using System.Threading;

namespace Pineal
{
    /// <summary>How a bridge stands with the server, as of the game's latest call.</summary>
    public enum BridgeState
    {
        /// <summary>It has not been welcomed yet. The world's clock has not started.</summary>
        Connecting,
        /// <summary>Steps are passing.</summary>
        Open,
        /// <summary>The line is down. What happens meanwhile is kept, and sent when it is back.</summary>
        Reconnecting,
        /// <summary>The session is over, for good.</summary>
        Closed,
    }

    /// <summary>
    /// Joins a game to a Pineal server. Use it from one thread: sockets run in the background, but every getter,
    /// setter, handler and callback runs inside a call that the game makes. Only Wait and Flush ever block.
    /// </summary>
    public sealed partial class Bridge : IDisposable
    {
        private const double LongestTime = 1e12;  // Seconds, by the protocol.

        private readonly Step _step = new();
        private readonly Warnings _warnings = new();
        private readonly Continuations _continuations = new();
        private readonly Link _link;
        private readonly Mirror _mirror;
        private readonly Sight _sight;
        private readonly Actions _actions;
        private bool _unanswered, _busy, _disposed;
        private string? _turn;  // Whose the latest step was.

        /// <summary>It connects at the first Update, Poll or Wait.</summary>
        /// <param name="url">If null or empty, PINEAL_URL, or else ws://127.0.0.1:7463/.</param>
        /// <param name="token">If null or empty, PINEAL_TOKEN.</param>
        /// <param name="options">The rarer settings.</param>
        public Bridge(string? url = null, string? token = null, BridgeOptions? options = null)
        {
            _link = new Link(url, token, options ?? new BridgeOptions());
            _mirror = new Mirror(_step, _warnings);
            _sight = new Sight(_step, _warnings);
            _actions = new Actions(_mirror, _step, _warnings);
        }

        /// <summary>Raised for all that any character says.</summary>
        public event Action<Speech>? Said;

        /// <summary>Takes the server's problems, and what the game's own callbacks throw.</summary>
#if UNITY_5_3_OR_NEWER
        public Action<string> Log { get; set; } = line => UnityEngine.Debug.LogWarning(line);
#else
        public Action<string> Log { get; set; } = line => Console.Error.WriteLine(line);
#endif

        /// <summary>How it stands with the server.</summary>
        public BridgeState State { get; private set; }

        /// <summary>Whether the game should stand still until each step is answered. The welcome says so.</summary>
        public bool Lockstep { get; private set; }

        /// <summary>The world's clock, in seconds, as of the latest answer.</summary>
        public double Time { get; private set; }

        private bool Owed => State == BridgeState.Connecting || _unanswered;

        /// <summary>
        /// Call it once a frame, with the seconds of game time that have passed. It takes the server's answer, runs
        /// handlers, and sends what has changed. If there is no answer yet, what has happened is kept for a later step.
        /// </summary>
        /// <exception cref="BridgeException">The session has ended. After that once, Update does nothing.</exception>
        public void Update(double dt) => Exchange(Errand.Update, Seconds(dt, nameof(dt)));

        /// <summary>
        /// Takes the server's answer if it has come, and sends nothing. True if the game has been welcomed and its
        /// last step answered: in lock-step, or in a game of turns, go on only then.
        /// </summary>
        /// <exception cref="BridgeException">The session has ended. After that once, Poll gives false.</exception>
        public bool Poll()
        {
            Exchange(Errand.Poll);
            return State != BridgeState.Closed && !Owed;
        }

        /// <summary>Blocks until <see cref="Poll"/> would give true. It is for a program with no window.</summary>
        /// <exception cref="BridgeException">The session has ended, or could not begin.</exception>
        public void Wait() => Exchange(Errand.Wait);

        /// <summary>Blocks until the server has taken and answered all that has happened, as before quitting.</summary>
        /// <exception cref="BridgeException">The session has ended, or could not begin.</exception>
        public void Flush() => Exchange(Errand.Flush);

        /// <summary>
        /// For a game of turns, in place of Update: one agent perceives, decides and acts. Call it when
        /// <see cref="Poll"/> gives true. The action's handler runs in the Poll that takes the answer.
        /// </summary>
        public void Turn(object agent, double dt = 1) => Exchange(Errand.Turn, Seconds(dt, nameof(dt)), IdOf(agent));

        /// <summary>
        /// Cancels the actions and orders under way, and says bye in the background. It reads none of the game's
        /// objects, so call <see cref="Flush"/> first if the last changes matter.
        /// </summary>
        public void Dispose()
        {
            _disposed = true;
            if (!_busy)
            {
                Leave();
            }
        }

        private static double Seconds(double time, string name) => time is >= 0 and <= LongestTime
            ? time
            : throw new ArgumentOutOfRangeException(name, time, "seconds must be finite, and not negative");

        private void Exchange(Errand errand, double dt = 0, string? turn = null)
        {
            if (_busy)
            {
                throw new InvalidOperationException($"{errand} cannot be called from a handler or a callback");
            }
            // A game's loop may run on, but one who waits must not think that the server has answered.
            if (State == BridgeState.Closed && errand is not (Errand.Update or Errand.Poll))
            {
                throw new InvalidOperationException("the bridge is closed");
            }
            if (errand == Errand.Turn && Owed)
            {
                throw new InvalidOperationException("a turn can begin only when Poll gives true, or after Wait");
            }
            var context = SynchronizationContext.Current;
            SynchronizationContext.SetSynchronizationContext(context ?? _continuations);
            _busy = true;
            try
            {
                _continuations.Run(_warnings);
                if (!_disposed)
                {
                    Carry(errand, dt, turn);
                }
            }
            catch (Exception error) when (error is BridgeException || Link.IsMisshapen(error))
            {
                _disposed = true;
                throw error as BridgeException ?? Link.Malformed(error);
            }
            finally
            {
                SynchronizationContext.SetSynchronizationContext(context);
                Leave();
            }
        }

        private void Carry(Errand errand, double dt, string? turn)
        {
            if (!_link.Started)
            {
                _link.Start(_actions.Handlers.Keys);
            }
            _actions.Frame++;
            Hear(wait: errand is Errand.Wait or Errand.Flush);
            if (errand is Errand.Poll or Errand.Wait || State == BridgeState.Connecting || _disposed)
            {
                return;
            }
            if (errand != Errand.Flush)
            {
                _actions.Advance(dt, turn);
            }
            if (turn is null)
            {
                _step.Elapsed = Math.Min(_step.Elapsed + dt, LongestTime);
            }
            if (!_unanswered && !_disposed)
            {
                _mirror.Read();
                _sight.Read(_mirror.All);
                _link.Send(turn is null ? _step.Take() : _step.TakeTurn(turn, dt));
                (_unanswered, _turn) = (true, turn);
            }
            if (errand == Errand.Flush)
            {
                Hear(wait: true);
            }
        }

        /// <summary>Takes what has come. To wait is to do so until no welcome and no answer is owed.</summary>
        private void Hear(bool wait)
        {
            while (!_disposed && _link.Receive(wait && Owed) is { } news)
            {
                switch (news)
                {
                    case BridgeException end:
                        throw end;
                    case string trouble:
                        State = BridgeState.Reconnecting;
                        _warnings.Add(trouble);
                        break;
                    case Value frame when frame["type"] == "welcome":
                        (State, Lockstep) = (BridgeState.Open, frame["lockstep"].AsBool());
                        _sight.Learn(frame["contract"]);
                        break;
                    case Value frame:
                        _unanswered = false;
                        Take(frame);
                        break;
                }
            }
        }

        private void Take(Value stepped)
        {
            Time = stepped["time"].AsDouble();
            Each(stepped["changed"], _mirror.Write);
            Each(stepped["cancelled"], _actions.Cancel);
            Each(stepped["actions"], started => _actions.Start(started, _turn));
            Each(stepped["said"], Announce);
            Each(stepped["results"], EndOrder);
            Each(stepped["problems"], Complain);
        }

        private void Each(Value list, Action<Value> take)
        {
            var items = list.AsList();
            for (var index = 0; index < items.Count && !_disposed; index++)
            {
                take(items[index]);
            }
        }

        private void Announce(Value said)
        {
            var speech = new Speech(said);
            foreach (var listener in Said?.GetInvocationList() ?? Array.Empty<Delegate>())
            {
                _warnings.Guard("a listener to Said", () => ((Action<Speech>)listener)(speech));
            }
        }

        private void Complain(Value problem)
        {
            var about = problem["about"].IsNull ? "" : $" (about {problem["about"]})";
            _warnings.Add(problem["reason"].AsString() + about);
        }

        /// <summary>A Dispose from inside a callback takes effect here, when no handler is on the stack.</summary>
        private void Leave()
        {
            if (_disposed && State != BridgeState.Closed)
            {
                (State, _busy) = (BridgeState.Closed, true);
                _actions.CancelAll();
                CancelOrders();
                _continuations.Run(_warnings);
                _link.Dispose();
            }
            _busy = false;
            _warnings.Tell(Log);
        }

        private enum Errand
        {
            Update,
            Poll,
            Wait,
            Flush,
            Turn,
        }
    }
}
