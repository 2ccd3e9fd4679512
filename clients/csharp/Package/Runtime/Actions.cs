#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Pineal
{
    /// <summary>The game's handlers, and the actions that they have under way. Each gets at most one ending.</summary>
    internal sealed class Actions
    {
        private readonly List<Running> _running = new();
        private readonly Mirror _mirror;
        private readonly Step _step;
        private readonly Warnings _warnings;

        public Actions(Mirror mirror, Step step, Warnings warnings) =>
            (_mirror, _step, _warnings) = (mirror, step, warnings);

        public Dictionary<string, Func<Act, IEnumerator>> Handlers { get; } = new();

        /// <summary>Counts the calls of Update.</summary>
        public long Frame { get; set; }

        public void Start(Value started, string? turn)
        {
            var (id, name) = (started["id"], started["action"].AsString());
            if (!Handlers.TryGetValue(name, out var handler))
            {
                _step.Add("endings", Running.Failure(id, "unknown_action", $"the game has no handler for {name}"));
            }
            else if (_mirror.Known(started["agent"]) is not { } agent)
            {
                _step.Add("endings", Running.Failure(id, "removed", "its body has left the game"));
            }
            else if (new Running(started, agent, turn, handler, _mirror, _warnings) is var running
                && Resume(running, 0))
            {
                _running.Add(running);
            }
        }

        /// <summary>In a turn, time passes only for the agent of that id.</summary>
        public void Advance(double dt, string? turn)
        {
            var kept = 0;
            for (var index = 0; index < _running.Count; index++)
            {
                var running = _running[index];
                if (running.Act.Agent.Removed)
                {
                    Stop(running);  // The world ends it, on hearing of the removal.
                }
                else if (running.Frame == Frame || (turn is not null && turn != running.Owner) || Resume(running, dt))
                {
                    _running[kept++] = running;
                }
            }
            _running.RemoveRange(kept, _running.Count - kept);
        }

        public void Cancel(Value id)
        {
            if (_running.Find(each => each.Id == id) is { } running)
            {
                _running.Remove(running);
                Stop(running);
            }
        }

        public void CancelAll()
        {
            _running.ForEach(Stop);
            _running.Clear();
        }

        private static void Stop(Running running)
        {
            running.Cancel();
            running.Dispose();
        }

        /// <summary>Whether it goes on.</summary>
        private bool Resume(Running running, double dt)
        {
            running.Frame = Frame;
            if (running.Resume(dt) is not { } ending)
            {
                return true;
            }
            running.Dispose();
            _step.Add("endings", ending);
            return false;
        }
    }
}
