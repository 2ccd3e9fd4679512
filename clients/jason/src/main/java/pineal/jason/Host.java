package pineal.jason;

import jason.runtime.RuntimeServicesFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.logging.Logger;
import javax.json.JsonObject;
import javax.json.JsonObjectBuilder;
import javax.json.JsonValue;

/** The one session that a system's agents share. Its lock guards its own state, and that of their bodies. */
final class Host implements Link.Listener {
    static final Logger LOG = Logger.getLogger("pineal");

    private static final int MOST_REQUESTS = 100;  // In one reply, for each agent and once more.
    private static Host current;

    private final Set<String> minds = new TreeSet<>();
    private final Map<String, PinealArch> agents = new LinkedHashMap<>();
    private final Map<String, Body> bodies = new HashMap<>();
    private final Map<String, List<String>> lineages = new HashMap<>();
    private final Set<String> actions = new HashSet<>();
    private final Map<Long, Consumer<JsonObject>> open = new HashMap<>();
    private final Queue<JsonObject> outbox = new ArrayDeque<>();
    private Thread thread;
    private long requests;
    private double time;
    private double heartbeat;

    /** Jason makes each architecture by its class's name, so there is no other way to hand them one session. */
    static synchronized Host join(PinealArch agent, String mind) {
        Host host = current == null ? new Host() : current;
        current = host;
        synchronized (host) {
            host.agents.put(agent.getAgName(), agent);
            if (mind != null) {
                host.minds.add(mind);
            }
        }
        return host;
    }

    /** The last to leave ends the session. */
    void leave(PinealArch agent) {
        Thread ending;
        synchronized (Host.class) {
            synchronized (this) {
                if (!agents.remove(agent.getAgName(), agent) || !agents.isEmpty()) {
                    return;
                }
                current = null;
                ending = thread;
            }
        }
        if (ending != null) {
            ending.interrupt();
            try {
                ending.join(1000);
            } catch (InterruptedException error) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** It connects when the first agent begins to run, by when all have been made and have named their minds. */
    synchronized Body await(String name) throws InterruptedException {
        if (thread == null) {
            thread = new Thread(this::run, "pineal");
            thread.setDaemon(true);
            thread.start();
        }
        while (!bodies.containsKey(name)) {
            wait();
        }
        return bodies.get(name);
    }

    Body body(String name) {
        return bodies.get(name);
    }

    Map<String, List<String>> lineages() {
        return lineages;
    }

    boolean hasAction(String name) {
        return actions.contains(name);
    }

    double time() {
        return time;
    }

    /** Gives its id. The ending is handed over on the session's thread. */
    long request(Body body, JsonObjectBuilder request, Consumer<JsonObject> ended) {
        outbox.add(request.add("id", ++requests).add("agent", body.id).build());
        open.put(requests, ended);
        return requests;
    }

    @Override
    public synchronized void welcomed(JsonObject welcome) {
        heartbeat = welcome.getJsonNumber("heartbeat").doubleValue();
        each(welcome.getJsonObject("contract"), "actions", action -> actions.add(action.getString("name")));
        each(welcome.getJsonObject("contract"), "classes", kind -> {
            List<String> lineage = new ArrayList<>(List.of(kind.getString("name")));
            kind.getJsonArray("bases").forEach(base -> lineage.add(Terms.text(base)));
            lineages.put(kind.getString("name"), lineage);
        });
    }

    @Override
    public synchronized JsonObject answer(JsonObject news) throws InterruptedException {
        take(news);
        notifyAll();
        agents.values().forEach(PinealArch::newsCame);
        if (news.getBoolean("lockstep")) {
            outwait();
        }
        var due = Terms.JSON.createArrayBuilder();
        for (int room = MOST_REQUESTS * (bodies.size() + 1); room > 0 && !outbox.isEmpty(); room--) {
            due.add(outbox.remove());
        }
        return Terms.frame("reply").add("seq", news.get("seq")).add("requests", due).build();
    }

    private void take(JsonObject news) {
        time = news.getJsonNumber("time").doubleValue();
        for (JsonValue id : news.getJsonArray("left")) {
            bodies.remove(Terms.text(id));
        }
        each(news, "joined", joined -> {
            String name = Terms.text(joined.get("agent"));
            bodies.put(name, new Body(joined));
            if (!agents.containsKey(name)) {
                LOG.warning("the body " + name + " stands idle, since no agent with PinealArch has that name");
            }
        });
        each(news, "beliefs", belief -> bodies.get(Terms.text(belief.get("agent"))).believe(belief));
        each(news, "endings", ending -> open.remove(ending.getJsonNumber("id").longValue()).accept(ending));
        each(news, "messages", heard -> bodies.get(Terms.text(heard.get("agent"))).hear(heard));
        each(news, "problems", problem -> LOG.warning(problem.getString("reason")));
    }

    /** Waits until all agents are idle, but not so long that the server takes this side for silent. */
    private void outwait() throws InterruptedException {
        long giveUp = System.nanoTime() + (long) (2e9 * heartbeat);
        while (true) {
            List<PinealArch> busy = agents.values().stream().filter(PinealArch::isBusy).toList();
            if (busy.isEmpty()) {
                return;
            } else if (System.nanoTime() > giveUp) {
                LOG.warning("the game goes on without " + busy.stream().map(PinealArch::getAgName).toList());
                return;
            }
            busy.forEach(PinealArch::wake);  // Again and again, since Jason loses a call that comes as it dozes off.
            wait(1);
        }
    }

    private void run() {
        int status = 0;
        try {
            if (minds.isEmpty()) {
                throw new Link.Failure("no agent says which of the server's minds it is; give it [mind=\"NAME\"]");
            }
            new Link(minds, this).run();
        } catch (InterruptedException leaving) {
            return;
        } catch (Link.Failure | RuntimeException error) {
            LOG.severe(error instanceof Link.Failure ? error.getMessage() : error.toString());
            status = 2;
        }
        try {
            RuntimeServicesFactory.get().stopMAS(0, true, status);
        } catch (Exception error) {
            LOG.severe("Jason could not be stopped: " + error);
        }
    }

    private static void each(JsonObject frame, String part, Consumer<JsonObject> take) {
        frame.getJsonArray(part).getValuesAs(JsonObject.class).forEach(take);
    }
}
