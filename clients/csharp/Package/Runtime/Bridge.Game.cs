#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Pineal
{
    // What the game declares: its classes, entities, handlers, level and events.
    public sealed partial class Bridge
    {
        /// <summary>
        /// The game's own test of whether the line from a watcher to another object is clear, in place of the level's
        /// walls. For each step, it is asked of every pair that is within the watcher's sight.
        /// </summary>
        public Func<object, object, bool>? LineOfSight
        {
            get => _sight.IsClear;
            set => _sight.IsClear = value;
        }

        /// <summary>Fits a type to the contract's class of this name. Give its properties before adding one.</summary>
        public EntityClass<T> Expose<T>(string kind) => new(_mirror.Expose(Given(kind, nameof(kind)), typeof(T)));

        /// <summary>Puts one of the game's objects in the world, and gives it back.</summary>
        /// <param name="id">Its name to the minds.</param>
        /// <param name="entity">An object of an exposed type.</param>
        /// <param name="mind">The name of one of the server's minds, if it is an agent.</param>
        /// <param name="knows">Entities, ids or names of classes, on which the agent is briefed.</param>
        /// <param name="parameters">The agent's own data, which its mind has as <c>me.params</c>.</param>
        /// <param name="kind">Its class, if its type is exposed as more than one.</param>
        public T Add<T>(string id, T entity, string? mind = null, IEnumerable<object>? knows = null,
            Value parameters = default, string? kind = null)
            where T : notnull
        {
            var arrival = new Dictionary<string, Value>
            {
                ["mind"] = mind,
                ["knows"] = Value.List((knows ?? Array.Empty<object>()).Select(IdOf)),
                ["params"] = parameters.Sendable(),
            };
            _mirror.Add(Given(id, nameof(id)), Given<object>(entity, nameof(entity)), kind, arrival);
            return entity;
        }

        /// <summary>Takes an object, or the one of this id, out of the world. False if it was not there.</summary>
        public bool Remove(object entity) => _mirror.Remove(Given(entity, nameof(entity)));

        /// <summary>The id with which an object was added. An id is given back as it is.</summary>
        public string IdOf(object entity) => Given(entity, nameof(entity)) as string ?? _mirror.Find(entity)?.Id
            ?? throw new ArgumentException($"this {entity.GetType().Name} has not been added");

        /// <summary>The object that has this id, or null.</summary>
        public object? Find(string id) => _mirror.Find(Given(id, nameof(id)))?.Body;

        /// <summary>The level, drawn as text with '#' for a wall. No rows is an open plane.</summary>
        /// <param name="rows">From the top down.</param>
        /// <param name="scale">The game's units in one cell.</param>
        /// <param name="legend">A map from characters to what they mean, or to their cost.</param>
        public void SetLevel(IEnumerable<string> rows, double scale = 1, Value legend = default)
        {
            if (scale is not (> 0 and <= double.MaxValue))
            {
                throw new ArgumentOutOfRangeException(nameof(scale), scale, "a scale must be finite, and above 0");
            }
            legend = legend.IsNull ? Value.Map() : legend.Sendable();
            if (legend.Kind != ValueKind.Map
                || legend.AsMap().Values.Any(meaning => meaning.Kind is not (ValueKind.Text or ValueKind.Number)))
            {
                throw new ArgumentException($"a legend maps characters to text or numbers, unlike {legend}");
            }
            var drawn = Value.List(rows.Select(row => Given(row, nameof(rows))));
            _step.Set("level", Value.Map(("rows", drawn), ("scale", scale), ("legend", legend)));
        }

        /// <summary>An event, such as a shot, as in <c>Emit("Shot", ("pos", place))</c>.</summary>
        public void Emit(string kind, params (string Name, Value Value)[] values)
        {
            var emitted = Value.Map(("class", Given(kind, nameof(kind))), ("values", Value.Map(values).Sendable()));
            if (State != BridgeState.Closed)
            {
                _step.Add("events", emitted);
            }
        }

        /// <summary>
        /// The handler of an action that is over at once. Returning is success; throw
        /// <see cref="ActionFailedException"/> to fail. With a handler for "goto", the game moves all bodies itself.
        /// </summary>
        public void On(string action, Action<Act> handler)
        {
            Given(handler, nameof(handler));
            On(action, act => Running.Instant(handler, act));
        }

        /// <summary>
        /// The handler of an action that lasts until its task is complete. What follows an await runs on the game's
        /// thread, through its context, or in Update if it has none. It should heed <see cref="Act.Cancellation"/>.
        /// </summary>
        public void On(string action, Func<Act, Task> handler)
        {
            Given(handler, nameof(handler));
            On(action, act => Running.Awaiting(handler(act)));
        }

        /// <summary>
        /// The handler of an action that lasts, as a coroutine. It yields null to wait for the next Update, or another
        /// coroutine to run that. If the action is cut short, its finally blocks run.
        /// </summary>
        public void On(string action, Func<Act, IEnumerator> handler)
        {
            if (_link.Started)
            {
                throw new InvalidOperationException($"give the handler for {action} before the bridge connects");
            }
            if (!_actions.Handlers.TryAdd(Given(action, nameof(action)), Given(handler, nameof(handler))))
            {
                throw new ArgumentException($"{action} has a handler already");
            }
        }

        private static T Given<T>(T? argument, string name)
            where T : class => argument ?? throw new ArgumentNullException(name);
    }
}
