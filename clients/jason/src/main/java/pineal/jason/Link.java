package pineal.jason;

import java.io.IOException;
import java.net.URI;
import java.util.Collection;
import java.util.UUID;
import javax.json.JsonObject;
import javax.json.JsonObjectBuilder;
import javax.net.ssl.SSLHandshakeException;

/** One session, over as many connections as it takes. It passes on each batch of news once. */
final class Link {
    private static final double FIRST_PATIENCE = 15;  // Seconds.
    private static final long LEAST_PAUSE = 50;  // Milliseconds between attempts, doubling to the next.
    private static final long MOST_PAUSE = 2000;

    /** Whatever answers the server. */
    interface Listener {
        void welcomed(JsonObject welcome);

        /** The reply to the news. */
        JsonObject answer(JsonObject news) throws InterruptedException;
    }

    /** The session cannot begin, or cannot go on. */
    static final class Failure extends Exception {
        Failure(String reason) {
            super(reason);
        }
    }

    private final URI url;
    private final JsonObject hello;
    private final Listener listener;
    private JsonObject latest;
    private long taken;
    private boolean welcomed;
    private double patience = FIRST_PATIENCE;
    private long lastWord = System.nanoTime();
    private long pause = LEAST_PAUSE;

    Link(Collection<String> minds, Listener listener) throws Failure {
        String address = setting("url", "PINEAL_URL", "ws://127.0.0.1:7463/");
        String token = setting("token", "PINEAL_TOKEN", null);
        if (!address.matches("wss?://\\S+")) {
            throw new Failure("the server's address must start with ws:// or wss://, unlike " + address);
        }
        if (token == null) {
            throw new Failure("the server needs a token: set PINEAL_TOKEN, or the property pineal.token");
        }
        JsonObjectBuilder greeting = Terms.frame("hello").add("version", 1).add("role", "minds").add("token", token)
            .add("session", UUID.randomUUID().toString()).add("name", "Jason")
            .add("minds", Terms.JSON.createArrayBuilder(minds));
        this.url = URI.create(address);
        this.hello = greeting.build();
        this.listener = listener;
    }

    /** Returns when the server says goodbye, or when this thread is interrupted and has said so itself. */
    void run() throws Failure, InterruptedException {
        while (true) {
            try (Line line = new Line(url)) {
                try {
                    converse(line);
                } catch (InterruptedException leaving) {
                    line.send(Terms.frame("bye").build());
                }
                return;
            } catch (IOException cut) {
                boolean distrust = !welcomed && cut.getCause() instanceof SSLHandshakeException;
                if (distrust || (System.nanoTime() - lastWord) / 1e9 > patience) {
                    String verb = welcomed ? "lost" : "cannot reach";
                    throw new Failure(verb + " the server at " + url + ": " + cut.getMessage());
                }
                Thread.sleep(pause);
                pause = Math.min(2 * pause, MOST_PAUSE);
            }
        }
    }

    private void converse(Line line) throws IOException, InterruptedException, Failure {
        line.send(Terms.JSON.createObjectBuilder(hello).add("resume", welcomed).build());
        boolean open = false;
        try {
            while (true) {
                JsonObject frame = line.receive();
                String type = frame.getString("type");
                if ("bye".equals(type)) {
                    return;
                } else if ("error".equals(type)) {
                    throw new Failure(frame.getString("reason"));
                } else if ("welcome".equals(type)) {
                    open = true;
                    resume(line, frame);
                } else if ("news".equals(type) && frame.getJsonNumber("seq").longValue() > taken) {
                    taken = frame.getJsonNumber("seq").longValue();
                    latest = listener.answer(frame);
                    line.send(latest);
                }
            }
        } finally {
            lastWord = open ? System.nanoTime() : lastWord;
        }
    }

    private void resume(Line line, JsonObject welcome) throws IOException, InterruptedException {
        line.agree(welcome);
        welcomed = true;
        pause = LEAST_PAUSE;
        patience = welcome.getJsonNumber("patience").doubleValue();
        listener.welcomed(welcome);
        if (latest != null) {
            line.send(latest);
        }
    }

    private static String setting(String property, String variable, String otherwise) {
        String value = System.getProperty("pineal." + property, System.getenv(variable));
        return value == null || value.isEmpty() ? otherwise : value;
    }
}
