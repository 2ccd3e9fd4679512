package pineal.jason;

import jason.architecture.AgArch;
import jason.asSemantics.ActionExec;
import jason.asSemantics.Message;
import jason.asSyntax.ASSyntax;
import jason.asSyntax.Literal;
import jason.asSyntax.Structure;
import jason.asSyntax.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.json.JsonObject;
import javax.json.JsonObjectBuilder;
import javax.json.JsonValue;

/** Makes an agent the mind of the body that has its name. Its percepts, actions and messages go through the world. */
public final class PinealArch extends AgArch {
    /** In lock-step, an agent that never rests gets this many reasoning cycles in each step. */
    private static final int MOST_CYCLES = 1000;
    private static final double SLACK = 1e-9;  // Ten steps of 0.1 s add up to a little under a second.

    /** An action that is under way: a request, or a sleep until a time. */
    private static final class Deed {
        final ActionExec action;
        long request;
        double until = Double.POSITIVE_INFINITY;
        boolean ended;

        Deed(ActionExec action) {
            this.action = action;
        }
    }

    // The host's lock guards these.
    private final List<Deed> deeds = new ArrayList<>();
    private Host host;
    private Body perceived;
    private Literal result;
    private boolean stirred = true;  // Something has come that the agent has not taken.
    private boolean resting;
    private int cycles;

    @Override
    public void init() {
        String mind = getTS().getSettings().getUserParameter("mind");
        host = Host.join(this, mind == null ? null : mind.replace("\"", ""));
    }

    @Override
    public void stop() {
        synchronized (host) {
            deeds.forEach(this::callOff);
            deeds.clear();
        }
        host.leave(this);
        super.stop();
    }

    /** An agent waits for its body, so that its initial goals have percepts to go by. */
    @Override
    public void reasoningCycleStarting() {
        try {
            if (perceived == null) {
                host.await(getAgName());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        super.reasoningCycleStarting();
    }

    @Override
    public Collection<Literal> perceive() {
        synchronized (host) {
            Body body = host.body(getAgName());
            boolean changed = stirred;
            stirred = false;
            resting = false;
            // Endings are taken with the percepts, so that a plan goes on with the action's effects in view.
            deeds.stream().filter(deed -> deed.ended).forEach(deed -> actionExecuted(deed.action));
            deeds.removeIf(deed -> deed.ended);
            if (body == null) {
                return new ArrayList<>();
            } else if (!changed && body == perceived) {
                return null;
            }
            perceived = body;
            List<Literal> percepts = body.percepts(host.lineages());
            if (result != null) {
                percepts.add(result.copy());
            }
            return percepts;
        }
    }

    @Override
    public void checkMail() {
        super.checkMail();
        synchronized (host) {
            while (perceived != null && !perceived.mail.isEmpty()) {
                getTS().getC().addMsg(perceived.mail.remove());
            }
        }
    }

    @Override
    public boolean canSleep() {
        synchronized (host) {
            return !stirred && super.canSleep();
        }
    }

    @Override
    public void reasoningCycleFinished() {
        boolean idle = getTS().canSleep();
        synchronized (host) {
            var pending = getTS().getC().getPendingActions();
            for (Deed deed : List.copyOf(deeds)) {
                if (pending.get(deed.action.getIntention().getId()) != deed.action) {  // Its intention was dropped.
                    callOff(deed);
                    deeds.remove(deed);
                }
            }
            resting = ++cycles >= MOST_CYCLES || idle;
            if (resting) {
                host.notifyAll();
            }
        }
        super.reasoningCycleFinished();
    }

    @Override
    public void act(ActionExec action) {
        synchronized (host) {
            Deed deed = new Deed(action);
            deeds.add(deed);
            try {
                start(deed, action.getActionTerm());
            } catch (IllegalArgumentException error) {
                end(deed, false, "bad_arguments", error.getMessage());
            }
        }
    }

    @Override
    public void sendMsg(Message message) throws Exception {
        if (getAgName().equals(message.getReceiver())) {
            super.sendMsg(message);
        } else {
            say(message, message.getReceiver());
        }
    }

    @Override
    public void broadcast(Message message) {
        say(message, null);
    }

    /** The host calls these two, with its lock held. */
    void newsCame() {
        Body body = host.body(getAgName());
        cycles = 0;
        deeds.stream().filter(deed -> deed.until <= host.time()).forEach(deed -> end(deed, true, "", ""));
        stirred |= body == null ? perceived != null : body.isChanged() || !body.mail.isEmpty();
        if (stirred) {
            wake();
        }
    }

    boolean isBusy() {
        return host.body(getAgName()) != null && (stirred || !resting);
    }

    private void start(Deed deed, Structure call) {
        Body body = host.body(getAgName());
        String form = host.hasAction(call.getFunctor()) ? "" : call.getFunctor() + "/" + call.getArity();
        if (body == null) {
            end(deed, false, "removed", getAgName() + " has no body in the world");
        } else if ("sleep/1".equals(form)) {
            deed.until = host.time() + Terms.number(call.getTerm(0)) - SLACK;
        } else {
            deed.request = host.request(body, Requests.of(form, call), ending -> take(deed, ending));
        }
    }

    private void take(Deed deed, JsonObject ending) {
        boolean well = "succeeded".equals(ending.getString("state"));
        if (well && ending.get("value") != JsonValue.NULL) {
            Term value = Terms.toTerm(ending.get("value"));
            result = Terms.literal("result", deed.action.getActionTerm().copy(), value);
        }
        end(deed, well, ending.getString("code"), ending.getString("reason"));
    }

    private void end(Deed deed, boolean well, String code, String reason) {
        deed.action.setResult(well);
        if (!well) {
            deed.action.setFailureReason(Terms.literal("ending", ASSyntax.createAtom(code)), reason);
        }
        deed.ended = true;
        stirred = true;
    }

    private void callOff(Deed deed) {
        Body body = host.body(getAgName());
        if (deed.request > 0 && !deed.ended && body != null) {
            host.request(body, Terms.frame("cancel").add("target", deed.request), ending -> { });
        }
    }

    private void say(Message message, String to) {
        synchronized (host) {
            Body body = host.body(getAgName());
            if (body == null) {
                throw new IllegalStateException(getAgName() + " has no body in the world");
            }
            JsonObjectBuilder say = Speech.say(message, to == null ? null : body.named(to));
            host.request(body, say, ending -> {
                if (!"succeeded".equals(ending.getString("state"))) {
                    getTS().getLogger().warning(message.getPropCont() + " was not said: " + ending.getString("reason"));
                }
            });
        }
    }
}
