#nullable enable
using System;
using System.Security.Cryptography.X509Certificates;

namespace Pineal
{
    /// <summary>The settings that few games need. A bridge reads them once, when it is made.</summary>
    public sealed class BridgeOptions
    {
        /// <summary>For the server's log: at most 80 characters.</summary>
        public string Name { get; set; } = "C#";

        /// <summary>The largest WebSocket message, in bytes: at least 1,024. Longer frames go in parts.</summary>
        public int MaxSize { get; set; } = 1 << 20;

        /// <summary>How long to keep trying to reach the server at first. It may be infinite.</summary>
        public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(15);

        /// <summary>Whether the server sends what is said. False saves it the work.</summary>
        public bool Speech { get; set; } = true;

        /// <summary>The one certificate that a wss server must have, in place of any that the system trusts.</summary>
        public X509Certificate? Certificate { get; set; }
    }
}
