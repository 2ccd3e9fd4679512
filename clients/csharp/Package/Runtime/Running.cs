#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Pineal
{
    /// <summary>One action under way. Every kind of handler is run as a coroutine.</summary>
    internal sealed class Running : IDisposable
    {
        private readonly Stack<IEnumerator> _coroutines = new();
        private readonly CancellationTokenSource _cancellation = new();
        private readonly Warnings _warnings;

        public Running(Value started, Entity agent, string? turn, Func<Act, IEnumerator> handler, Mirror mirror,
            Warnings warnings)
        {
            (Id, Owner, _warnings) = (started["id"], turn ?? agent.Id, warnings);
            Act = new Act(started["action"].AsString(), agent, started["args"], mirror, _cancellation.Token);
            _coroutines.Push(Begin(handler));
        }

        public Value Id { get; }

        /// <summary>The agent in whose turns it goes on. For a body that is commanded, that is its commander.</summary>
        public string Owner { get; }

        public Act Act { get; }

        /// <summary>The Update in which it last ran. It runs at most once in each.</summary>
        public long Frame { get; set; }

        public static IEnumerator Instant(Action<Act> handler, Act act)
        {
            handler(act);
            yield break;
        }

        public static IEnumerator Awaiting(Task task)
        {
            while (!task.IsCompleted)
            {
                yield return null;
            }
            task.GetAwaiter().GetResult();
        }

        public static Value Failure(Value id, string code, string reason) =>
            Value.Map(("id", id), ("ok", false), ("code", code), ("reason", reason));

        /// <summary>Runs it to its next yield, and gives its ending if it has come to one.</summary>
        public Value? Resume(double dt)
        {
            Act.DeltaTime = dt;
            try
            {
                return Proceed() ? default(Value?) : Value.Map(("id", Id), ("ok", true), ("value", Act.Result));
            }
            catch (ActionFailedException failure)
            {
                return Failure(Id, failure.Code, failure.Message);
            }
            catch (Exception error)
            {
                _warnings.Add($"{Act} threw {error}");
                return Failure(Id, "crashed", $"{error.GetType().Name}: {error.Message}");
            }
        }

        public void Cancel() => _warnings.Guard($"cancelling {Act}", _cancellation.Cancel);

        /// <summary>
        /// Runs the finally blocks, innermost first. The token's source is left alone, as a task may still use it.
        /// </summary>
        public void Dispose()
        {
            while (_coroutines.TryPop(out var coroutine))
            {
                _warnings.Guard($"stopping {Act}", () => (coroutine as IDisposable)?.Dispose());
            }
        }

        private IEnumerator Begin(Func<Act, IEnumerator> handler)
        {
            yield return handler(Act);
        }

        private bool Proceed()
        {
            while (_coroutines.TryPeek(out var coroutine))
            {
                if (!coroutine.MoveNext())
                {
                    (_coroutines.Pop() as IDisposable)?.Dispose();
                }
                else if (coroutine.Current is { } yielded)
                {
                    _coroutines.Push(yielded as IEnumerator ?? throw new NotSupportedException(
                        $"a handler may yield null or an IEnumerator, but not a {yielded.GetType().Name}"));
                }
                else
                {
                    return true;
                }
            }
            return false;
        }
    }
}
