#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Pineal
{
    // The game's ways of taking charge. An agent is given as its object or its id.
    public sealed partial class Bridge
    {
        // Sorted, so that those left at the end are cancelled in the order of their giving.
        private readonly SortedDictionary<double, Order> _orders = new();
        private long _lastOrder;

        /// <summary>A body acts, by the same rules as an agent: for a player. An entity in args is its id.</summary>
        public Order Request(object agent, string action, params Value[] args) =>
            Give("request", Agent(agent), ("action", Given(action, nameof(action))), ("args", Value.List(args)));

        /// <summary>A body speaks: to these entities or ids, or else to all in earshot.</summary>
        public Order Say(object agent, Value content, IEnumerable<object>? to = null, string channel = "voice") =>
            Give("say", Agent(agent), ("content", content), ("channel", Given(channel, nameof(channel))),
                ("to", to is null ? Value.Null : Value.List(to.Select(IdOf))));

        /// <summary>Gives an agent one of its mind's goals, by name. It ends when the goal does.</summary>
        public Order Adopt(object agent, string goal, IEnumerable<Value>? args = null, double? priority = null) =>
            Give("adopt", Agent(agent), ("goal", Given(goal, nameof(goal))),
                ("args", Value.List(args ?? Array.Empty<Value>())), ("priority", priority ?? Value.Null));

        /// <summary>A stun. It ends the body's actions, and suspends its mind for these seconds.</summary>
        public Order Interrupt(object agent, double seconds = 0) =>
            Give("interrupt", Agent(agent), ("seconds", Seconds(seconds, nameof(seconds))));

        /// <summary>Stops a mind, as for a cutscene. It goes on perceiving.</summary>
        public Order Suspend(object agent) => Give("suspend", Agent(agent));

        /// <summary>Ends a suspension.</summary>
        public Order Resume(object agent) => Give("resume", Agent(agent));

        /// <summary>The value lists the ids that a body perceives.</summary>
        public Order View(object agent) => Give("view", Agent(agent));

        /// <summary>Why it does what it does. The value has "text", "summary", "goal" and "action".</summary>
        public Order Why(object agent) => Give("why", Agent(agent));

        /// <summary>Why it does not pursue this goal. The value is as for <see cref="Why"/>.</summary>
        public Order WhyNot(object agent, string goal) =>
            Give("why", Agent(agent), ("goal", Given(goal, nameof(goal))));

        /// <summary>The value is Pineal's state, as text to keep beside the game's own save.</summary>
        public Order Save() => Give("save");

        /// <summary>Takes back what <see cref="Save"/> gave. Restore and add the game's own objects first.</summary>
        public Order Load(string data) => Give("load", ("data", Given(data, nameof(data))));

        private (string, Value) Agent(object agent) => ("agent", IdOf(Given(agent, nameof(agent))));

        private Order Give(string type, params (string Name, Value Value)[] fields)
        {
            Array.ForEach(fields, field => field.Value.Sendable());
            var id = ++_lastOrder;
            var order = new Order(() => Give("cancel", ("target", id)));
            if (State == BridgeState.Closed)
            {
                order.End(OrderState.Refused, "closed", "the session has ended", Value.Null, _warnings);
            }
            else
            {
                _step.Add("orders", Value.Map(fields.Append(("type", type)).Append(("id", id))));
                _orders[id] = order;
            }
            return order;
        }

        private void EndOrder(Value result)
        {
            var state = result["state"].AsString() switch
            {
                "succeeded" => OrderState.Succeeded,
                "refused" => OrderState.Refused,
                "cancelled" => OrderState.Cancelled,
                "expired" => OrderState.Expired,
                _ => OrderState.Failed,
            };
            var (code, reason, value) = (result["code"].AsString(), result["reason"].AsString(), result["value"]);
            if (_orders.Remove(result["id"].AsDouble(), out var order))
            {
                order.End(state, code, reason, value, _warnings);
            }
        }

        private void CancelOrders()
        {
            foreach (var order in _orders.Values)
            {
                order.End(OrderState.Cancelled, "closed", "the session has ended", Value.Null, _warnings);
            }
            _orders.Clear();
        }
    }
}
