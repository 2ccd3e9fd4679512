package pineal.jason;

import jason.asSemantics.Message;
import jason.asSyntax.ASSyntax;
import jason.asSyntax.Term;
import java.util.Map;
import javax.json.JsonArray;
import javax.json.JsonObject;
import javax.json.JsonObjectBuilder;
import javax.json.JsonValue;

/** Turns Jason's messages into the world's, and back. */
final class Speech {
    private static final String LANGUAGE = "agentspeak";

    /** Jason's force travels as the protocol's name. Under a name that it does not know, the world adds no turns. */
    private static final String PREFIX = "jason-";
    private static final Map<String, String> PERFORMATIVES = Map.of(
        "untell", "disconfirm", "achieve", "request", "unachieve", "cancel",
        "askOne", "query-ref", "askAll", "query-ref", "askHow", "query-ref");
    private static final Map<String, String> EVENTS = Map.of(
        "propose", "proposed", "request", "requested", "cfp", "tendered");

    private Speech() {
    }

    /** With no listener, it is for all in earshot. */
    static JsonObjectBuilder say(Message message, JsonValue listener) {
        String force = message.getIlForce();
        JsonObjectBuilder say = Terms.frame("say").add("content", String.valueOf(message.getPropCont()))
            .add("performative", PERFORMATIVES.getOrDefault(force, "inform")).add("protocol", PREFIX + force)
            .add("language", LANGUAGE).add("reply_with", message.getMsgId());
        if (message.getInReplyTo() != null) {
            say.add("in_reply_to", message.getInReplyTo());
        }
        return listener == null ? say : say.add("to", Terms.JSON.createArrayBuilder().add(listener));
    }

    static Message hear(JsonObject heard) {
        String sender = Terms.text(heard.get("sender"));
        String me = Terms.text(heard.get("agent"));
        String protocol = heard.getString("protocol");
        JsonValue content = heard.get("content");
        if (heard.getBoolean("overheard")) {
            return new Message("signal", sender, me, Terms.literal("overheard", Terms.toTerm(content)));
        } else if (LANGUAGE.equals(heard.getString("language"))) {
            String force = protocol.startsWith(PREFIX) ? protocol.substring(PREFIX.length()) : "tell";
            var message = new Message(force, sender, me, Terms.text(content), heard.getString("reply_with", "mid0"));
            message.setInReplyTo(heard.getString("in_reply_to", null));
            return message;
        } else if (heard.getBoolean("wants_answer")) {
            String event = EVENTS.getOrDefault(heard.getString("performative"), "asked");
            Term number = ASSyntax.createNumber(heard.getInt("id"));
            return new Message("signal", sender, me, Terms.literal(event, call(content), number));
        }
        return new Message("signal", sender, me, Terms.literal("heard", Terms.toTerm(content)));
    }

    private static Term call(JsonValue content) {
        if (content instanceof JsonObject call && call.containsKey("name")
            && call.get("args") instanceof JsonArray args) {
            return Terms.literal(Terms.text(call.get("name")), args.stream().map(Terms::toTerm).toArray(Term[]::new));
        }
        return Terms.toTerm(content);
    }
}
