#nullable enable
using System;
using System.Collections.Generic;

namespace Pineal
{
    /// <summary>One of the game's objects, and what the server has been told of it.</summary>
    internal sealed class Entity
    {
        private readonly Value[] _sent;
        private readonly int _pos;
        private readonly Warnings _warnings;

        /// <summary>Reads it once, so that a getter's mistake is thrown at whoever adds it.</summary>
        public Entity(string id, object body, Shape shape, Warnings warnings)
        {
            (Id, Body, Shape, _warnings) = (id, body, shape, warnings);
            _pos = shape.IndexOf("pos");
            _sent = new Value[shape.Properties.Count];
            for (var index = 0; index < _sent.Length; index++)
            {
                try
                {
                    _sent[index] = shape.Properties[index].Get(body).Sendable();
                }
                catch (Exception error)
                {
                    throw new ArgumentException($"{Label(index)} cannot be read: {error.Message}", error);
                }
            }
        }

        public string Id { get; }

        public object Body { get; }

        public Shape Shape { get; }

        /// <summary>The rest of its entry in "added", until that has been sent.</summary>
        public Dictionary<string, Value>? Arrival { get; set; }

        public bool Removed { get; set; }

        /// <summary>The ids to which the server was last told that it has a clear line.</summary>
        public List<string>? Clear { get; set; }

        public Point? Place => _pos >= 0 && _sent[_pos].IsPoint ? _sent[_pos].AsPoint() : null;

        /// <summary>The values that the server lacks, or null. They then count as sent.</summary>
        public Dictionary<string, Value>? TakeChanges()
        {
            var changes = Arrival is null ? null : new Dictionary<string, Value>();
            for (var index = 0; index < _sent.Length; index++)
            {
                var now = Read(index);
                if (Arrival is not null || now != _sent[index])
                {
                    (changes ??= new())[Shape.Properties[index].Name] = _sent[index] = now;
                }
            }
            return changes;
        }

        /// <summary>Takes a value that the world has set. If that cannot be done, the game's own goes back.</summary>
        public void Write(string name, Value value)
        {
            var index = Shape.IndexOf(name);
            if (index < 0 || Shape.Properties[index].Set is not { } set)
            {
                if (index >= 0 || name != "facing")
                {
                    _warnings.Once($"{Shape.Name}.{name}", "is set by the world, so its Property needs a setter");
                }
            }
            else if (!Overruled(index, value))
            {
                try
                {
                    set(Body, value);
                    // Read back, or a rounded copy of an old position would be sent as a change.
                    _sent[index] = Read(index);
                    return;
                }
                catch (Exception error)
                {
                    _warnings.Once(Label(index), $"cannot be set: {error}");
                }
            }
            if (index >= 0)
            {
                _sent[index] = value;
            }
        }

        /// <summary>
        /// Whether the game has changed it too, while the step was away. The game has the last word, so that a teleport
        /// holds; but a nudge smaller than the world's stride, as by physics, must not stop a walk.
        /// </summary>
        private bool Overruled(int index, Value value)
        {
            var (before, now) = (_sent[index], Read(index));
            return now != before && !(index == _pos && before.IsPoint && now.IsPoint && value.IsPoint
                && before.AsPoint().DistanceTo(now.AsPoint()) < before.AsPoint().DistanceTo(value.AsPoint()));
        }

        private Value Read(int index)
        {
            try
            {
                return Shape.Properties[index].Get(Body).Sendable();
            }
            catch (Exception error)
            {
                _warnings.Once(Label(index), $"cannot be read, and keeps its last value: {error}");
                return _sent[index];
            }
        }

        private string Label(int index) => $"{Id}.{Shape.Properties[index].Name}";
    }
}
