#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Pineal
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing, which is also the default.</summary>
        Null,
        /// <summary>True or false.</summary>
        Bool,
        /// <summary>A double.</summary>
        Number,
        /// <summary>A string, which may be an entity's id.</summary>
        Text,
        /// <summary>Values in order, which may be a point.</summary>
        List,
        /// <summary>Values by name.</summary>
        Map,
    }

    /// <summary>
    /// Anything that passes between the game and the minds. It never changes, and is compared by content. Booleans,
    /// numbers, strings and points convert to one by themselves, and allocate nothing.
    /// </summary>
    public readonly struct Value : IEquatable<Value>
    {
        // The protocol allows 32 levels, of which a step uses up to 5 to hold a value.
        private const int Deepest = 27;

        // A number or a bool is in X. A list with no array is the point itself.
        private readonly Point _point;
        private readonly object? _content;

        private Value(ValueKind kind, Point point = default, object? content = null) =>
            (Kind, _point, _content) = (kind, point, content);

        /// <summary>Nothing.</summary>
        public static Value Null => default;

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it is <see cref="Null"/>.</summary>
        public bool IsNull => Kind == ValueKind.Null;

        /// <summary>A map's value of this name.</summary>
        public Value this[string name] => AsMap().TryGetValue(name, out var found)
            ? found
            : throw new KeyNotFoundException($"there is no '{name}' in {Brief()}");

        internal bool IsPoint => Kind == ValueKind.List && (_content is null || _content is Value[] items
            && items.Length is 2 or 3 && Array.TrueForAll(items, item => item.Kind == ValueKind.Number));

        /// <summary>True or false.</summary>
        public static implicit operator Value(bool value) => new(ValueKind.Bool, new Point(value ? 1 : 0, 0));

        /// <summary>A number. Whole ones are exact up to 2^53.</summary>
        public static implicit operator Value(double value) => new(ValueKind.Number, new Point(value, 0));

        /// <summary>Text, an entity's id, or null.</summary>
        public static implicit operator Value(string? value) =>
            value is null ? Null : new(ValueKind.Text, content: value);

        /// <summary>A list of two or three numbers.</summary>
        public static implicit operator Value(Point value) => new(ValueKind.List, value);

        /// <summary>Whether they have the same content.</summary>
        public static bool operator ==(Value left, Value right) => left.Equals(right);

        /// <summary>Whether their content differs.</summary>
        public static bool operator !=(Value left, Value right) => !left.Equals(right);

        /// <summary>A list of these.</summary>
        public static Value List(params Value[] items) => List(items.AsEnumerable());

        /// <summary>A list of these, as they are now.</summary>
        public static Value List(IEnumerable<Value> items) => new(ValueKind.List, content: items.ToArray());

        /// <summary>A list of these strings, as they are now.</summary>
        public static Value List(IEnumerable<string?> items) => List(items.Select(item => (Value)item));

        /// <summary>A map, as in <c>Value.Map(("hp", 3), ("mood", "calm"))</c>.</summary>
        public static Value Map(params (string Name, Value Value)[] entries) => Map(entries.AsEnumerable());

        /// <summary>A map of these, as they are now. A name may come only once.</summary>
        public static Value Map(IEnumerable<(string Name, Value Value)> entries) =>
            Owning(entries.ToDictionary(entry => entry.Name, entry => entry.Value));

        /// <summary>Reads strict JSON, or throws a <see cref="FormatException"/> that says where.</summary>
        public static Value Parse(string json) => JsonReader.Read(json);

        /// <summary>The bool that it holds. Each of these throws if it holds something else.</summary>
        public bool AsBool() => Kind == ValueKind.Bool ? _point.X != 0 : throw Not("true or false");

        /// <summary>The number that it holds.</summary>
        public double AsDouble() => Kind == ValueKind.Number ? _point.X : throw Not("a number");

        /// <summary>The whole number that it holds.</summary>
        public int AsInt() => Kind == ValueKind.Number && _point.X % 1 == 0
            && _point.X is >= int.MinValue and <= int.MaxValue ? (int)_point.X : throw Not("an int");

        /// <summary>The text that it holds.</summary>
        public string AsString() => _content as string ?? throw Not("text");

        /// <summary>The list of two or three numbers that it holds.</summary>
        public Point AsPoint() => !IsPoint ? throw Not("a point")
            : _content is not Value[] at ? _point
            : at.Length == 2 ? new Point(at[0].AsDouble(), at[1].AsDouble())
            : new Point(at[0].AsDouble(), at[1].AsDouble(), at[2].AsDouble());

        /// <summary>The list that it holds.</summary>
        public IReadOnlyList<Value> AsList() => Kind != ValueKind.List ? throw Not("a list")
            : _content as Value[]
            ?? (_point.HasZ ? new Value[] { _point.X, _point.Y, _point.Z } : new Value[] { _point.X, _point.Y });

        /// <summary>The map that it holds.</summary>
        public IReadOnlyDictionary<string, Value> AsMap() =>
            _content as Dictionary<string, Value> ?? throw Not("a map");

        /// <inheritdoc/>
        public bool Equals(Value other) => Kind == other.Kind && Kind switch
        {
            ValueKind.Text => AsString() == other.AsString(),
            ValueKind.Map => Same(AsMap(), other.AsMap()),
            _ when _content is not null || other._content is not null => AsList().SequenceEqual(other.AsList()),
            _ => _point.X.Equals(other._point.X) && _point.Y.Equals(other._point.Y)
                && _point.Z.Equals(other._point.Z) && _point.HasZ == other._point.HasZ,
        };

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Value other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Kind switch
        {
            ValueKind.Text => AsString().GetHashCode(),
            ValueKind.List => AsList().Aggregate(0, (hash, item) => HashCode.Combine(hash, item)),
            ValueKind.Map => AsMap().Aggregate(0, (hash, entry) => hash ^ HashCode.Combine(entry.Key, entry.Value)),
            _ => _point.X == 0 ? 0 : _point.X.GetHashCode(),
        };

        /// <summary>It as JSON, which is the same in every culture.</summary>
        public override string ToString() => JsonWriter.Write(this);

        /// <summary>A map that takes the dictionary for its own, with no copy.</summary>
        internal static Value Owning(Dictionary<string, Value> entries) => new(ValueKind.Map, content: entries);

        /// <summary>Itself, if the server can read it. Anything else would end the whole session.</summary>
        internal Value Sendable(int depth = 0)
        {
            if (!double.IsFinite(_point.X) || !double.IsFinite(_point.Y) || !double.IsFinite(_point.Z))
            {
                throw new ArgumentException($"{this} cannot be sent: a number must be finite");
            }
            if (Kind >= ValueKind.List && depth == Deepest)
            {
                throw new ArgumentException($"a value cannot be sent if it is nested more than {Deepest} deep");
            }
            if (Kind >= ValueKind.List && _content is not null)
            {
                foreach (var item in Kind == ValueKind.List ? AsList() : AsMap().Values)
                {
                    item.Sendable(depth + 1);
                }
            }
            return this;
        }

        private static bool Same(IReadOnlyDictionary<string, Value> one, IReadOnlyDictionary<string, Value> other) =>
            one.Count == other.Count && one.All(each => other.TryGetValue(each.Key, out var it) && it == each.Value);

        private string Brief() => ToString() is var text && text.Length > 80 ? text[..77] + "..." : text;

        private InvalidCastException Not(string wanted) => new($"{Brief()} is not {wanted}");
    }
}
