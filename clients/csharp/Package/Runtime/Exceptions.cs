#nullable enable
using System;

namespace Pineal
{
    /// <summary>The session with the server is over, or never began.</summary>
    public sealed class BridgeException : Exception
    {
        internal BridgeException(string code, string reason, Exception? cause = null)
            : base($"{reason} ({code})", cause) => Code = code;

        /// <summary>
        /// One of the protocol's codes, such as "token"; or "unreachable", "certificate", "lost", or "bye" if the
        /// server ended the session with nothing wrong.
        /// </summary>
        public string Code { get; }
    }

    /// <summary>A handler throws this to fail its action. Awaiting an order that does not succeed does too.</summary>
    public sealed class ActionFailedException : Exception
    {
        /// <summary>The mind gets both the reason and the code.</summary>
        public ActionFailedException(string reason, string code = "failed") : base(reason) => Code = code ?? "failed";

        /// <summary>A short, stable name for the cause.</summary>
        public string Code { get; }
    }
}
