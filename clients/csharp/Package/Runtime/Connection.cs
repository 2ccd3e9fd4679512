#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Pineal
{
    /// <summary>One WebSocket, which carries whole frames. It deals with parts, pings and silence.</summary>
    internal sealed class Connection : IDisposable
    {
        private static readonly UTF8Encoding StrictUtf8 = new(false, throwOnInvalidBytes: true);
        private static readonly Value Pong = Value.Map(("type", "pong"));

        private readonly ClientWebSocket _socket = new();
        private readonly SemaphoreSlim _sending = new(1);
        private readonly CancellationTokenSource _cut;
        private readonly byte[] _buffer = new byte[16384];

        // Until a welcome says otherwise. A hello must be one message, however long.
        private TimeSpan _silence = TimeSpan.FromSeconds(15);
        private int _maxSize = int.MaxValue;

        public Connection(CancellationToken stop)
        {
            _cut = CancellationTokenSource.CreateLinkedTokenSource(stop);
            Cut = _cut.Token;
            Cut.Register(_socket.Abort);  // Mono does not heed a token in every wait.
        }

        /// <summary>Cancelled when the connection is of no more use.</summary>
        public CancellationToken Cut { get; }

        public Task OpenAsync(Uri url, byte[]? certificate)
        {
            _socket.Options.KeepAliveInterval = TimeSpan.Zero;
            if (url.IsLoopback)
            {
                _socket.Options.Proxy = null;
            }
            if (certificate is not null)
            {
                _socket.Options.RemoteCertificateValidationCallback =
                    (_, shown, _, _) => shown is not null && shown.GetRawCertData().SequenceEqual(certificate);
            }
            _cut.CancelAfter(_silence);
            return _socket.ConnectAsync(url, Cut);
        }

        public void Agree(Value welcome)
        {
            _maxSize = Math.Max(welcome["max_size"].AsInt(), 1024);
            _silence = TimeSpan.FromSeconds(Math.Clamp(3 * welcome["heartbeat"].AsDouble(), 0, 1e6));
        }

        /// <summary>Only one frame may be on its way at a time, though pongs go between its parts.</summary>
        public async Task SendAsync(Value frame)
        {
            var bytes = Encode(frame);
            if (bytes.Length <= _maxSize)
            {
                await SendMessageAsync(bytes).ConfigureAwait(false);
                return;
            }
            var slice = (_maxSize - 64) / 4 * 3;
            for (var at = 0; at < bytes.Length; at += slice)
            {
                var data = Convert.ToBase64String(bytes, at, Math.Min(slice, bytes.Length - at));
                var part = Value.Map(("type", "part"), ("data", data), ("last", at + slice >= bytes.Length));
                await SendMessageAsync(Encode(part)).ConfigureAwait(false);
            }
        }

        /// <summary>The next frame, or null if the server has closed in good order.</summary>
        public async Task<Value> ReceiveAsync()
        {
            using var parts = new MemoryStream();
            while (await ReceiveMessageAsync().ConfigureAwait(false) is { IsNull: false } frame)
            {
                switch (frame["type"].AsString())
                {
                    case "ping":
                        // Not awaited: reading must go on even while the server takes nothing.
                        _ = Quietly(SendMessageAsync(Encode(Pong)));
                        break;
                    case "part":
                        parts.Write(Convert.FromBase64String(frame["data"].AsString()));
                        if (frame["last"].AsBool())
                        {
                            return Decode(parts);
                        }
                        break;
                    default:
                        return frame;
                }
            }
            return Value.Null;
        }

        /// <summary>Answers the server's close, or begins one, without waiting for more.</summary>
        public Task CloseAsync() => Quietly(CloseOutputAsync());

        public void Dispose()
        {
            _cut.Cancel();
            _cut.Dispose();
            _socket.Dispose();
        }

        /// <summary>For writing. The reader finds a broken line too, and may first find the reason for it.</summary>
        public static async Task Quietly(Task writing)
        {
            try
            {
                await writing.ConfigureAwait(false);
            }
            catch (Exception)
            {
            }
        }

        // Half of a surrogate pair becomes U+FFFD.
        private static byte[] Encode(Value frame) => Encoding.UTF8.GetBytes(frame.ToString());

        private static Value Decode(MemoryStream bytes)
        {
            var frame = Value.Parse(StrictUtf8.GetString(bytes.GetBuffer(), 0, (int)bytes.Length));
            return frame.Kind == ValueKind.Map ? frame : throw new FormatException("a frame must be an object");
        }

        private async Task CloseOutputAsync() =>
            await _socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", Cut).ConfigureAwait(false);

        private async Task SendMessageAsync(byte[] bytes)
        {
            await _sending.WaitAsync(Cut).ConfigureAwait(false);
            try
            {
                await _socket.SendAsync(new ArraySegment<byte>(bytes), WebSocketMessageType.Text, true, Cut)
                    .ConfigureAwait(false);
            }
            finally
            {
                _sending.Release();
            }
        }

        private async Task<Value> ReceiveMessageAsync()
        {
            using var message = new MemoryStream();
            WebSocketReceiveResult got;
            do
            {
                _cut.CancelAfter(_silence);
                got = await _socket.ReceiveAsync(new ArraySegment<byte>(_buffer), Cut).ConfigureAwait(false);
                if (got.MessageType == WebSocketMessageType.Close)
                {
                    return Value.Null;
                }
                message.Write(_buffer, 0, got.Count);
            }
            while (!got.EndOfMessage);
            return Decode(message);
        }
    }
}
