#nullable enable
using System;
using System.Collections.Concurrent;
using System.Threading;

namespace Pineal
{
    /// <summary>
    /// Brings a handler back to the game's thread after an await, where that thread has no context of its own, as in a
    /// console program. Otherwise it would go on in the thread pool, and touch the game's objects from there.
    /// </summary>
    internal sealed class Continuations : SynchronizationContext
    {
        private readonly ConcurrentQueue<Action> _posted = new();

        public override void Post(SendOrPostCallback d, object? state) => _posted.Enqueue(() => d(state));

        public override SynchronizationContext CreateCopy() => this;

        /// <summary>Runs what has been posted. What that posts in turn waits for the next call.</summary>
        public void Run(Warnings warnings)
        {
            for (var left = _posted.Count; left > 0 && _posted.TryDequeue(out var work); left--)
            {
                warnings.Guard("what followed an await", work);
            }
        }
    }
}
