#nullable enable
using System;
using System.Collections.Generic;

namespace Pineal
{
    /// <summary>How the game's objects of one type fit a class of the contract.</summary>
    public sealed class EntityClass<T>
    {
        private readonly Shape _shape;

        internal EntityClass(Shape shape) => _shape = shape;

        /// <summary>
        /// A stored property, "pos" among them. It is read for every step, and sent when it has changed. It needs
        /// <paramref name="set"/> if the world writes it: the "pos" and "facing" of a body that the world walks, and
        /// whatever an action with no handler gives.
        /// </summary>
        public EntityClass<T> Property(string name, Func<T, Value> get, Action<T, Value>? set = null)
        {
            _ = name ?? throw new ArgumentNullException(nameof(name));
            _ = get ?? throw new ArgumentNullException(nameof(get));
            if (_shape.InUse)
            {
                throw new InvalidOperationException($"give {_shape.Name}.{name} before adding any {_shape.Name}");
            }
            if (_shape.IndexOf(name) >= 0)
            {
                throw new ArgumentException($"{_shape.Name} has the property '{name}' already");
            }
            _shape.Properties.Add((name, body => get((T)body), set is null ? null : (body, to) => set((T)body, to)));
            return this;
        }
    }

    /// <summary>An <see cref="EntityClass{T}"/> without its type.</summary>
    internal sealed class Shape
    {
        public Shape(string name, Type type) => (Name, Type) = (name, type);

        public string Name { get; }

        public Type Type { get; }

        public bool InUse { get; set; }

        public List<(string Name, Func<object, Value> Get, Action<object, Value>? Set)> Properties { get; } = new();

        public int IndexOf(string name) => Properties.FindIndex(property => property.Name == name);
    }
}
