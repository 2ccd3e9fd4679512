#nullable enable
using System;
using System.Threading;

namespace Pineal
{
    /// <summary>An action for a body to do. The world has checked it, and brought the body in reach.</summary>
    public sealed class Act
    {
        private readonly Mirror _mirror;
        private Value _result;

        internal Act(string name, Entity agent, Value args, Mirror mirror, CancellationToken cancellation) =>
            (Name, Agent, Args, _mirror, Cancellation) = (name, agent, args, mirror, cancellation);

        /// <summary>The action's name in the contract.</summary>
        public string Name { get; }

        /// <summary>The arguments, by the names of the parameters. An entity is its id.</summary>
        public Value Args { get; }

        /// <summary>The seconds of the present Update, for a coroutine. It is 0 until the first yield.</summary>
        public double DeltaTime { get; internal set; }

        /// <summary>Cancelled, inside Update, if the action is cut short.</summary>
        public CancellationToken Cancellation { get; }

        /// <summary>What the mind gets back if the action succeeds.</summary>
        public Value Result
        {
            get => _result;
            set => _result = value.Sendable();
        }

        internal Entity Agent { get; }

        /// <summary>The game's object that acts. In a joint action, it is the proposer.</summary>
        public T Me<T>() => Cast<T>(Agent);

        /// <summary>The game's object for the parameter of this name. If that has gone, the action fails.</summary>
        public T Arg<T>(string parameter) => Cast<T>(_mirror.Known(Args[parameter].AsString())
            ?? throw new ActionFailedException($"{Args[parameter].AsString()} is gone", "missing"));

        /// <inheritdoc/>
        public override string ToString() => $"{Agent.Id}'s {Name}";

        private static T Cast<T>(Entity entity) => entity.Body is T body
            ? body
            : throw new InvalidCastException($"{entity.Id} is a {entity.Body.GetType().Name}, not a {typeof(T).Name}");
    }
}
