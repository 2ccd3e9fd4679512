package pineal.jason;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.json.JsonObject;

/** One connection, which carries whole frames. Any IOException means that it is cut. */
final class Line implements WebSocket.Listener, AutoCloseable {
    private static final HttpClient CLIENT = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private static final int PART_OVERHEAD = 64;
    private static final long PROBE_MILLIS = 500;

    private final BlockingQueue<Object> arrived = new LinkedBlockingQueue<>();
    private final StringBuilder fragments = new StringBuilder();
    private final WebSocket socket;
    private int maxSize = Integer.MAX_VALUE;
    private long silenceMillis = 15_000;

    Line(URI url) throws IOException, InterruptedException {
        socket = await(CLIENT.newWebSocketBuilder().connectTimeout(Duration.ofSeconds(5)).buildAsync(url, this));
    }

    void agree(JsonObject welcome) {
        maxSize = welcome.getInt("max_size");
        silenceMillis = (long) (3000 * welcome.getJsonNumber("heartbeat").doubleValue());
    }

    void send(JsonObject frame) throws IOException, InterruptedException {
        String text = frame.toString();
        byte[] data = text.getBytes(StandardCharsets.UTF_8);
        if (data.length <= maxSize) {
            await(socket.sendText(text, true));
            return;
        }
        int room = (maxSize - PART_OVERHEAD) / 4 * 3;
        for (int at = 0; at < data.length; at += room) {
            byte[] slice = Arrays.copyOfRange(data, at, Math.min(at + room, data.length));
            send(Terms.frame("part").add("data", Base64.getEncoder().encodeToString(slice))
                .add("last", at + room >= data.length).build());
        }
    }

    /** The next frame that is not a ping. */
    JsonObject receive() throws IOException, InterruptedException {
        var joined = new ByteArrayOutputStream();
        while (true) {
            JsonObject frame = parse(nextMessage());
            switch (frame.getString("type")) {
                case "ping" -> send(Terms.frame("pong").build());
                case "part" -> {
                    joined.writeBytes(Base64.getDecoder().decode(frame.getString("data")));
                    if (frame.getBoolean("last")) {
                        return parse(joined.toString(StandardCharsets.UTF_8));
                    }
                }
                default -> {
                    return frame;
                }
            }
        }
    }

    @Override
    public void close() {
        socket.abort();
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence data, boolean last) {
        fragments.append(data);
        if (last) {
            arrived.add(fragments.toString());
            fragments.setLength(0);
        }
        from.request(1);
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
        arrived.add(new IOException("the connection closed"));
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
        arrived.add(new IOException(error.toString(), error));
    }

    private String nextMessage() throws IOException, InterruptedException {
        for (long waited = 0; waited < silenceMillis; waited += PROBE_MILLIS) {
            Object message = arrived.poll(PROBE_MILLIS, TimeUnit.MILLISECONDS);
            if (message instanceof String text) {
                return text;
            } else if (message instanceof IOException cut) {
                throw cut;
            }
            // Java's WebSocket can miss a cut that comes just after a message, until it next writes.
            await(socket.sendPing(ByteBuffer.allocate(0)));
        }
        throw new IOException("the server is silent");
    }

    private static JsonObject parse(String text) {
        return Terms.JSON.createReader(new StringReader(text)).readObject();
    }

    private <T> T await(CompletableFuture<T> work) throws IOException, InterruptedException {
        try {
            return work.get(silenceMillis, TimeUnit.MILLISECONDS);
        } catch (ExecutionException error) {
            throw new IOException(error.getCause().toString(), error.getCause());
        } catch (TimeoutException error) {
            throw new IOException("the server does not answer", error);
        }
    }
}
