#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Pineal
{
    /// <summary>The game's entities, and what has become of them since the last step.</summary>
    internal sealed class Mirror
    {
        private readonly List<Shape> _shapes = new();
        private readonly Dictionary<string, Entity> _byId = new();
        private readonly Dictionary<object, Entity> _byBody = new(new Identity());
        private readonly Warnings _warnings;
        private readonly Step _step;

        public Mirror(Step step, Warnings warnings) => (_step, _warnings) = (step, warnings);

        /// <summary>In the order of their adding. Those removed stay until the next step is made.</summary>
        public List<Entity> All { get; } = new();

        public Shape Expose(string name, Type type)
        {
            if (_shapes.Exists(shape => shape.Name == name))
            {
                throw new ArgumentException($"the class '{name}' is exposed already");
            }
            _shapes.Add(new Shape(name, type));
            return _shapes[^1];
        }

        public void Add(string id, object body, string? kind, Dictionary<string, Value> arrival)
        {
            if (_byId.ContainsKey(id))
            {
                throw new ArgumentException($"there is an entity '{id}' already");
            }
            if (_byBody.TryGetValue(body, out var other))
            {
                throw new ArgumentException($"the object for '{id}' has been added already, as '{other.Id}'");
            }
            var entity = new Entity(id, body, ShapeOf(body, kind), _warnings) { Arrival = arrival };
            entity.Shape.InUse = true;
            _byId[id] = _byBody[body] = entity;
            All.Add(entity);
        }

        public bool Remove(object who)
        {
            if (Find(who) is not { } entity)
            {
                return false;
            }
            entity.Removed = true;
            _byId.Remove(entity.Id);
            _byBody.Remove(entity.Body);
            if (entity.Arrival is null)
            {
                _step.Add("removed", entity.Id);
            }
            return true;
        }

        /// <summary>By its id or its object.</summary>
        public Entity? Find(object who) =>
            who is string id ? _byId.GetValueOrDefault(id) : _byBody.GetValueOrDefault(who);

        /// <summary>The one that the server means. It cannot mean one that has only now taken over the id.</summary>
        public Entity? Known(Value id) =>
            id.Kind == ValueKind.Text && Find(id.AsString()) is { Arrival: null } entity ? entity : null;

        public void Read()
        {
            All.RemoveAll(entity => entity.Removed);
            for (var index = 0; index < All.Count; index++)
            {
                var entity = All[index];
                if (entity.Removed || entity.TakeChanges() is not { } changes)
                {
                    continue;
                }
                var entry = entity.Arrival ?? new Dictionary<string, Value>();
                (entry["id"], entry["values"]) = (entity.Id, Value.Owning(changes));
                if (entity.Arrival is not null)
                {
                    entry["class"] = entity.Shape.Name;
                }
                _step.Add(entity.Arrival is null ? "changed" : "added", Value.Owning(entry));
                entity.Arrival = null;
            }
        }

        public void Write(Value changed)
        {
            foreach (var (name, value) in changed["values"].AsMap())
            {
                Known(changed["id"])?.Write(name, value);
            }
        }

        /// <summary>The class of that name, or else the one for the nearest of the object's types.</summary>
        private Shape ShapeOf(object body, string? kind)
        {
            var fits = _shapes.FindAll(it => it.Type.IsInstanceOfType(body) && (kind is null || kind == it.Name));
            var nearest = fits.FindAll(shape => fits.TrueForAll(other => other.Type.IsAssignableFrom(shape.Type)));
            var type = body.GetType().Name;
            return nearest.Count == 1 ? nearest[0] : throw new ArgumentException(fits.Count == 0
                ? $"no class {(kind is null ? "" : $"'{kind}' ")}is exposed for a {type}: call Expose first"
                : $"a {type} may be {string.Join(" or ", fits.Select(shape => shape.Name))}: say which with kind");
        }

        /// <summary>An object is itself, whatever Equals says. A struct, like an ECS handle, is its value.</summary>
        private sealed class Identity : IEqualityComparer<object>
        {
            bool IEqualityComparer<object>.Equals(object x, object y) => x is ValueType ? x.Equals(y) : x == y;

            int IEqualityComparer<object>.GetHashCode(object obj) =>
                obj is ValueType ? obj.GetHashCode() : RuntimeHelpers.GetHashCode(obj);
        }
    }
}
