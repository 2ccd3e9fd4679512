#nullable enable
using System;
using System.Collections.Generic;

namespace Pineal
{
    /// <summary>Lines for the game's log. They wait until the bridge has done, so the log cannot upset it.</summary>
    internal sealed class Warnings
    {
        private const int MostRemembered = 4096;

        private readonly Queue<string> _waiting = new();
        private readonly HashSet<string> _told = new();

        public void Add(string line) => _waiting.Enqueue(line);

        /// <summary>For a fault that would come again in every frame.</summary>
        public void Once(string subject, string fault)
        {
            if (_told.Count == MostRemembered)
            {
                _told.Clear();
            }
            if (_told.Add(subject))
            {
                Add($"{subject} {fault}");
            }
        }

        /// <summary>Runs the game's own code, whose exception must disturb nothing else.</summary>
        public void Guard(string what, Action callback)
        {
            try
            {
                callback();
            }
            catch (Exception error)
            {
                Add($"{what} threw {error}");
            }
        }

        public void Tell(Action<string>? log)
        {
            while (_waiting.TryDequeue(out var line))
            {
                log?.Invoke($"Pineal: {line}");
            }
        }
    }
}
