using System;
using System.Collections.Concurrent;
using System.Threading;

namespace Scenarios
{
    /// <summary>Like Unity's context: what is posted runs on the one thread, and only between frames.</summary>
    internal sealed class MainThread : SynchronizationContext
    {
        private readonly ConcurrentQueue<(SendOrPostCallback, object?)> _posted = new();
        private readonly int _thread = Environment.CurrentManagedThreadId;
        private int _posts, _checks, _strays;

        public static MainThread It { get; } = new();

        public int Posts => _posts;

        public int Checks => _checks;

        public int Strays => _strays;

        public override void Post(SendOrPostCallback d, object? state)
        {
            Interlocked.Increment(ref _posts);
            _posted.Enqueue((d, state));
        }

        public override void Send(SendOrPostCallback d, object? state) => throw new NotSupportedException();

        public override SynchronizationContext CreateCopy() => this;

        public void Pump()
        {
            for (var left = _posted.Count; left > 0 && _posted.TryDequeue(out var work); left--)
            {
                work.Item1(work.Item2);
            }
        }

        /// <summary>Counts a touch of the game's objects, and whether it came from another thread.</summary>
        public T Touch<T>(T value)
        {
            Interlocked.Increment(ref _checks);
            Interlocked.Add(ref _strays, Environment.CurrentManagedThreadId == _thread ? 0 : 1);
            return value;
        }
    }
}
