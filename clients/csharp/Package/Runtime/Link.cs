#nullable enable
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Security.Authentication;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Pineal
{
    /// <summary>
    /// One session, over as many connections as it takes. It runs on the thread pool, and shares nothing with the
    /// game's thread but values, which never change: the latest step one way, and a queue the other.
    /// </summary>
    internal sealed class Link : IDisposable
    {
        private const int Version = 1;
        private const double FirstPause = 0.05, LongestPause = 2;  // Seconds between tries.
        private static readonly TimeSpan Farewell = TimeSpan.FromSeconds(3);

        // The latest session to leave. The server takes one engine at a time, so the next waits for it to go,
        // or a scene that is loaded again would find its place taken.
        private static volatile Task s_leaver = Task.CompletedTask;

        private readonly Uri _url;
        private readonly byte[]? _certificate;
        private readonly List<(string, Value)> _hello;

        // These are never disposed, as the session may still be winding down. They hold no handle.
        private readonly BlockingCollection<object> _inbox = new();
        private readonly SemaphoreSlim _toSend = new(0);
        private readonly CancellationTokenSource _stop = new();

        private Task? _running;
        private volatile object? _latest;  // A boxed Value, whose identity tells one step from the next.
        private volatile bool _welcomed, _leaving;

        // The session's own.
        private readonly Stopwatch _down = new();
        private double _patience, _pause = FirstPause, _taken;

        public Link(string? url, string? token, BridgeOptions options)
        {
            url = Setting(url, "PINEAL_URL") ?? "ws://127.0.0.1:7463/";
            _url = Uri.TryCreate(url, UriKind.Absolute, out var parsed) && parsed.Scheme is "ws" or "wss"
                ? parsed
                : throw new ArgumentException($"the server's address must start with ws:// or wss://, unlike '{url}'");
            token = Setting(token, "PINEAL_TOKEN")
                ?? throw new ArgumentException("the server needs a token: give one, or set PINEAL_TOKEN");
            var forever = options.ConnectTimeout == Timeout.InfiniteTimeSpan;
            var mistake = options.MaxSize < 1024 ? "MaxSize must be at least 1024"
                : options.Name is not { Length: <= 80 } ? "Name must be text of at most 80 characters"
                : options.ConnectTimeout < TimeSpan.Zero && !forever ? "ConnectTimeout cannot be negative"
                : options.Certificate is not null && _url.Scheme != "wss" ? "a Certificate needs a wss:// address"
                : null;
            if (mistake is not null)
            {
                throw new ArgumentException(mistake);
            }
            _patience = forever ? double.PositiveInfinity : options.ConnectTimeout.TotalSeconds;
            _certificate = options.Certificate?.GetRawCertData();
            _hello = new()
            {
                ("type", "hello"),
                ("version", Version),
                ("role", "engine"),
                ("token", token),
                ("session", Guid.NewGuid().ToString("N")),
                ("name", options.Name),
                ("max_size", options.MaxSize),
                ("speech", options.Speech),
            };
        }

        public bool Started => _running is not null;

        public void Start(IEnumerable<string> actions)
        {
            _hello.Add(("actions", Value.List(actions)));
            var leaver = s_leaver;
            _running = Task.Run(() => RunAsync(leaver));
        }

        public void Send(Value step)
        {
            _latest = step;
            _toSend.Release();
        }

        /// <summary>
        /// A welcome or a stepped, as a Value; text, which says why the line is down; or, last of all, a
        /// BridgeException. Null if there is nothing yet.
        /// </summary>
        public object? Receive(bool wait) => wait ? _inbox.Take() : _inbox.TryTake(out var news) ? news : null;

        /// <summary>Says bye. The thread is a foreground one, so that a program which now ends gives it time.</summary>
        public void Dispose()
        {
            if (_running is not { } running)
            {
                return;
            }
            (_leaving, s_leaver) = (true, running);
            _toSend.Release();
            new Thread(() =>
            {
                running.Wait(_welcomed ? Farewell : TimeSpan.Zero);
                _stop.Cancel();
            })
            { Name = "Pineal's farewell", IsBackground = false }.Start();
        }

        /// <summary>Whether this is what reading a frame of the wrong shape throws.</summary>
        public static bool IsMisshapen(Exception error) =>
            error is FormatException or InvalidCastException or KeyNotFoundException or DecoderFallbackException;

        public static BridgeException Malformed(Exception error) =>
            new("malformed", $"the server sent a frame that cannot be read: {error.Message}", error);

        private static string? Setting(string? given, string variable) =>
            new[] { given, Environment.GetEnvironmentVariable(variable) }.FirstOrDefault(it => it is { Length: > 0 });

        private static bool IsDistrust(Exception? error) =>
            error is not null && (error is AuthenticationException || IsDistrust(error.InnerException));

        private async Task RunAsync(Task leaver)
        {
            await Task.WhenAny(leaver, Task.Delay(2 * Farewell)).ConfigureAwait(false);
            _down.Start();
            try
            {
                while (true)
                {
                    var lastTry = _leaving;
                    var cause = await TryOnceAsync().ConfigureAwait(false);
                    if (lastTry || _stop.IsCancellationRequested || (_leaving && cause is null))
                    {
                        return;
                    }
                    Lose(cause);
                    await Task.Delay(TimeSpan.FromSeconds(_pause), _stop.Token).ConfigureAwait(false);
                    _pause = Math.Min(2 * _pause, LongestPause);
                }
            }
            catch (Exception error)
            {
                // Whatever it is, the game must hear of it, as it may be waiting.
                _inbox.Add(error as BridgeException ?? new BridgeException("lost", error.Message, error));
            }
        }

        private void Lose(Exception? cause)
        {
            var why = cause is null ? "the server closed the connection"
                : cause is OperationCanceledException ? "the server fell silent"
                : cause.GetBaseException().Message;
            if (!_down.IsRunning)
            {
                _down.Restart();
                _inbox.Add($"reconnecting to {_url}: {why}");
            }
            else if (_down.Elapsed.TotalSeconds >= _patience)
            {
                throw _welcomed
                    ? new BridgeException("lost", $"lost the server at {_url}: {why}", cause)
                    : new BridgeException("unreachable", $"no Pineal server answers at {_url}: {why}", cause);
            }
        }

        /// <summary>Lasts as long as one connection, and gives what broke it. Throws what ends the session.</summary>
        private async Task<Exception?> TryOnceAsync()
        {
            using var connection = new Connection(_stop.Token);
            try
            {
                await connection.OpenAsync(_url, _certificate).ConfigureAwait(false);
                await connection.SendAsync(Value.Map(_hello.Append(("resume", _welcomed)))).ConfigureAwait(false);
                while (await connection.ReceiveAsync().ConfigureAwait(false) is { IsNull: false } frame)
                {
                    Take(frame, connection);
                }
                await connection.CloseAsync().ConfigureAwait(false);
                return null;
            }
            catch (BridgeException)
            {
                await connection.CloseAsync().ConfigureAwait(false);
                throw;
            }
            catch (Exception error) when (IsMisshapen(error))
            {
                throw Malformed(error);
            }
            catch (Exception error) when (!_welcomed && IsDistrust(error))
            {
                var reason = $"no secure connection to {_url}: {error.GetBaseException().Message}";
                throw new BridgeException("certificate", reason, error);
            }
            catch (Exception error)
            {
                return connection.Cut.IsCancellationRequested ? new OperationCanceledException() : error;
            }
        }

        private void Take(Value frame, Connection connection)
        {
            switch (frame["type"].AsString())
            {
                case "welcome" when frame["version"] != Version:
                    throw new BridgeException(
                        "version", $"the server speaks version {frame["version"]}, and this client {Version}");
                case "welcome" when _down.IsRunning:
                    connection.Agree(frame);
                    (_welcomed, _patience, _pause) = (true, frame["patience"].AsDouble(), FirstPause);
                    _down.Stop();
                    _inbox.Add(frame);
                    _ = Connection.Quietly(WriteAsync(connection));
                    break;
                case "stepped" when frame["seq"].AsDouble() > _taken:
                    if (_latest is not Value step || frame["seq"] != step["seq"])
                    {
                        throw new BridgeException("out_of_order", $"the server answered step {frame["seq"]} unasked");
                    }
                    _taken = frame["seq"].AsDouble();
                    _inbox.Add(frame);
                    break;
                case "error":
                    throw new BridgeException(frame["code"].AsString(), frame["reason"].AsString());
                case "bye":
                    throw new BridgeException("bye", "the server has ended the session");
            }
        }

        /// <summary>Each connection starts by sending the latest step, which the last may have lost.</summary>
        private async Task WriteAsync(Connection connection)
        {
            object? sent = null;
            while (true)
            {
                if (_latest is { } step && step != sent)
                {
                    await connection.SendAsync((Value)step).ConfigureAwait(false);
                    sent = step;
                }
                else if (_leaving)
                {
                    await connection.SendAsync(Value.Map(("type", "bye"))).ConfigureAwait(false);
                    return;
                }
                else
                {
                    await _toSend.WaitAsync(connection.Cut).ConfigureAwait(false);
                }
            }
        }
    }
}
