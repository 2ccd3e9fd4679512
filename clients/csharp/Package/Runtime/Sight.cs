#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Pineal
{
    /// <summary>Asks the game which lines are clear, for pairs in range, and sends the lists that change.</summary>
    internal sealed class Sight
    {
        private readonly Dictionary<string, double> _ranges = new();
        private readonly List<(Entity Entity, Point Place)> _placed = new();
        private readonly List<string> _clear = new();
        private readonly Step _step;
        private readonly Warnings _warnings;

        public Sight(Step step, Warnings warnings) => (_step, _warnings) = (step, warnings);

        public Func<object, object, bool>? IsClear { get; set; }

        public void Learn(Value contract)
        {
            foreach (var kind in contract["classes"].AsList())
            {
                var range = kind["sight"];
                _ranges[kind["name"].AsString()] = range.IsNull ? double.PositiveInfinity : range.AsDouble();
            }
        }

        public void Read(List<Entity> entities)
        {
            _placed.Clear();
            foreach (var entity in entities)
            {
                if (IsClear is not null && entity.Place is { } place)
                {
                    _placed.Add((entity, place));
                }
                else if (entity.Clear is not null)
                {
                    Send(entity, null);
                }
            }
            foreach (var (watcher, place) in _placed)
            {
                if (_ranges.GetValueOrDefault(watcher.Shape.Name) is > 0 and var range)
                {
                    Look(watcher, place, range);
                }
            }
        }

        private void Look(Entity watcher, Point from, double range)
        {
            _clear.Clear();
            foreach (var (other, place) in _placed)
            {
                // On the plane alone, which leaves out nothing that is in range.
                var (x, y) = (place.X - from.X, place.Y - from.Y);
                if (other != watcher && x * x + y * y <= range * range && Ask(watcher, other))
                {
                    _clear.Add(other.Id);
                }
            }
            if (watcher.Clear is null || !watcher.Clear.SequenceEqual(_clear))
            {
                Send(watcher, new List<string>(_clear));
            }
        }

        private bool Ask(Entity watcher, Entity other)
        {
            try
            {
                return IsClear?.Invoke(watcher.Body, other.Body) ?? false;
            }
            catch (Exception error)
            {
                _warnings.Once("LineOfSight", $"threw for {watcher.Id} and {other.Id}, so that line is shut: {error}");
                return false;
            }
        }

        private void Send(Entity watcher, List<string>? clear)
        {
            watcher.Clear = clear;
            var ids = clear is null ? Value.Null : Value.List(clear);
            _step.Add("sight", Value.Map(("id", watcher.Id), ("clear", ids)));
        }
    }
}
