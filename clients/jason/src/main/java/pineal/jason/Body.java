package pineal.jason;

import jason.asSemantics.Message;
import jason.asSyntax.Literal;
import jason.asSyntax.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import javax.json.JsonObject;
import javax.json.JsonValue;

/** What the server has said of one character, from its joining to its leaving. The host's lock guards it. */
final class Body {
    private static final int MOST_UNREAD = 1000;

    private record Belief(String kind, String status, Map<String, JsonValue> values) {
    }

    final JsonValue id;
    final Queue<Message> mail = new ArrayDeque<>();

    private final JsonValue params;
    private final Map<JsonValue, Belief> beliefs = new LinkedHashMap<>();
    private boolean changed = true;

    Body(JsonObject joined) {
        id = joined.get("agent");
        params = joined.get("params");
    }

    void believe(JsonObject news) {
        changed = true;
        JsonValue about = news.get("id");
        if ("forgotten".equals(news.getString("status"))) {
            beliefs.remove(about);
            return;
        }
        Map<String, JsonValue> values = beliefs.containsKey(about) ? beliefs.get(about).values : new LinkedHashMap<>();
        values.putAll(news.getJsonObject("values"));
        beliefs.put(about, new Belief(news.getString("class"), news.getString("status"), values));
    }

    void hear(JsonObject heard) {
        mail.add(Speech.hear(heard));
        if (mail.size() > MOST_UNREAD) {
            mail.remove();
        }
    }

    boolean isChanged() {
        return changed;
    }

    /** The id that is written so, which may be a number. */
    JsonValue named(String name) {
        return beliefs.keySet().stream().filter(each -> Terms.text(each).equals(name)).findFirst()
            .orElse(Terms.JSON.createValue(name));
    }

    /** Each is made anew, since Jason changes those that it is given. */
    List<Literal> percepts(Map<String, List<String>> lineages) {
        changed = false;
        List<Literal> percepts = new ArrayList<>();
        percepts.add(Terms.literal("me", Terms.toTerm(id)));
        percepts.add(Terms.literal("params", Terms.toTerm(params)));
        beliefs.forEach((about, belief) -> {
            Term subject = Terms.toTerm(about);
            percepts.add(Terms.literal(belief.status, subject));
            if ("visible".equals(belief.status) || "remembered".equals(belief.status)) {
                lineages.get(belief.kind).forEach(kind -> percepts.add(Terms.literal(kind, subject)));
                belief.values.forEach((name, value) -> percepts.add(Terms.literal(name, subject, Terms.toTerm(value))));
            }
        });
        return percepts;
    }
}
