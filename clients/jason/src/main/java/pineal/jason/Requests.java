package pineal.jason;

import jason.asSyntax.Structure;
import javax.json.JsonObjectBuilder;
import javax.json.JsonValue;

/** Turns an agent's actions into the protocol's requests. */
final class Requests {
    private static final int LONGEST_REASON = 1000;

    private Requests() {
    }

    /** The form is name/arity, or is empty for an action of the contract's, which hides any of these. */
    static JsonObjectBuilder of(String form, Structure call) {
        return switch (form) {
            case "agree/1" -> answer(call);
            case "answer/2" -> answer(call).add("content", argument(call, 1));
            case "refuse/2" -> {
                String reason = Terms.text(argument(call, 1));
                yield answer(call).add("refuse", reason.substring(0, Math.min(reason.length(), LONGEST_REASON)));
            }
            case "look/1" -> Terms.frame("look").add("target", id(call));
            case "claim/1", "release/1" -> Terms.frame(call.getFunctor()).add("entity", id(call));
            default -> {
                var args = Terms.JSON.createArrayBuilder();
                for (int index = 0; index < call.getArity(); index++) {
                    args.add(argument(call, index));
                }
                yield Terms.frame("do").add("action", call.getFunctor()).add("args", args);
            }
        };
    }

    private static JsonValue argument(Structure call, int index) {
        return Terms.toJson(call.getTerm(index));
    }

    /** A frame with anything else there would end the session of all the agents. */
    private static JsonValue id(Structure call) {
        JsonValue id = argument(call, 0);
        if (id.getValueType() != JsonValue.ValueType.STRING && !id.toString().matches("-?\\d{1,15}")) {
            throw new IllegalArgumentException(call.getTerm(0) + " is not an id");
        }
        return id;
    }

    private static JsonObjectBuilder answer(Structure call) {
        JsonValue number = argument(call, 0);
        if (!number.toString().matches("\\d{1,15}")) {
            throw new IllegalArgumentException(call.getTerm(0) + " is not the number of a message");
        }
        return Terms.frame("answer").add("message", number);
    }
}
