#nullable enable
using System.Collections.Generic;

namespace Pineal
{
    /// <summary>The next step, which gathers what happens until it may be sent.</summary>
    internal sealed class Step
    {
        private readonly Dictionary<string, List<Value>> _lists = new();
        private Dictionary<string, Value> _fields = new();
        private long _seq;

        /// <summary>Seconds of game time that the server has not been told of.</summary>
        public double Elapsed { get; set; }

        public void Set(string field, Value value) => _fields[field] = value;

        public void Add(string list, Value item)
        {
            if (!_lists.TryGetValue(list, out var items))
            {
                _lists[list] = items = new List<Value>();
            }
            items.Add(item);
        }

        /// <summary>The frame. The one after starts empty.</summary>
        public Value Take()
        {
            var frame = Take(Elapsed);
            Elapsed = 0;
            return frame;
        }

        /// <summary>The time that has gathered is the whole world's, so it waits for a step that is no turn.</summary>
        public Value TakeTurn(string agent, double dt)
        {
            Set("turn", agent);
            return Take(dt);
        }

        private Value Take(double dt)
        {
            var frame = _fields;
            (frame["type"], frame["seq"], frame["dt"]) = ("step", ++_seq, dt);
            foreach (var (name, items) in _lists)
            {
                if (items.Count > 0)
                {
                    frame[name] = Value.List(items);
                    items.Clear();
                }
            }
            _fields = new();
            return Value.Owning(frame);
        }
    }
}
