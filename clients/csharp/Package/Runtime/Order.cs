#nullable enable
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Runtime.CompilerServices;

namespace Pineal
{
    /// <summary>How an order stands.</summary>
    public enum OrderState
    {
        /// <summary>It has not ended yet.</summary>
        Pending,
        /// <summary>It was done.</summary>
        Succeeded,
        /// <summary>It never started.</summary>
        Refused,
        /// <summary>It started, and could not be done.</summary>
        Failed,
        /// <summary>It was called off, or the session ended.</summary>
        Cancelled,
        /// <summary>Its time ran out.</summary>
        Expired,
    }

    /// <summary>
    /// Something that the game has asked of the world. It ends once, inside a later Update. Poll it, give it a
    /// callback, or await it for its value. It is not a Task, so nothing can block on it or resume on another thread.
    /// </summary>
    public sealed class Order
    {
        private readonly List<Action> _callbacks = new();
        private readonly Action _cancel;

        internal Order(Action cancel) => _cancel = cancel;

        /// <summary>How it stands.</summary>
        public OrderState State { get; private set; }

        /// <summary>Whether it has ended, in any way.</summary>
        public bool Done => State != OrderState.Pending;

        /// <summary>Once it has ended: "ok", or a stable name for what went wrong.</summary>
        public string Code { get; private set; } = "";

        /// <summary>Once it has ended: what went wrong, in words.</summary>
        public string Reason { get; private set; } = "";

        /// <summary>Once it has succeeded: its answer.</summary>
        public Value Value { get; private set; }

        /// <summary>Calls off a Request, a Say or an Adopt, which may still succeed first.</summary>
        public void Cancel()
        {
            if (!Done)
            {
                _cancel();
            }
        }

        /// <summary>Calls back when it has ended, in any way; at once if it has already.</summary>
        public Order Then(Action<Order> callback)
        {
            _ = callback ?? throw new ArgumentNullException(nameof(callback));
            if (Done)
            {
                callback(this);
            }
            else
            {
                _callbacks.Add(() => callback(this));
            }
            return this;
        }

        /// <summary>Awaiting gives the value, or throws <see cref="ActionFailedException"/>.</summary>
        public Awaiter GetAwaiter() => new(this);

        internal void End(OrderState state, string code, string reason, Value value, Warnings warnings)
        {
            (State, Code, Reason, Value) = (state, code, reason, value);
            _callbacks.ForEach(callback => warnings.Guard("an order's callback", callback));
            _callbacks.Clear();
        }

        /// <summary>For the compiler's use.</summary>
        [EditorBrowsable(EditorBrowsableState.Never)]
        public readonly struct Awaiter : INotifyCompletion
        {
            private readonly Order _order;

            internal Awaiter(Order order) => _order = order;

            /// <summary>Whether the order has ended.</summary>
            public bool IsCompleted => _order.Done;

            /// <inheritdoc/>
            public void OnCompleted(Action continuation) => _order.Then(_ => continuation());

            /// <summary>The order's value.</summary>
            public Value GetResult() => _order.State switch
            {
                OrderState.Succeeded => _order.Value,
                OrderState.Pending => throw new InvalidOperationException("an order ends only inside Update"),
                _ => throw new ActionFailedException(_order.Reason, _order.Code),
            };
        }
    }
}
