package pineal.jason;

import jason.NoValueException;
import jason.asSyntax.ASSyntax;
import jason.asSyntax.ListTerm;
import jason.asSyntax.Literal;
import jason.asSyntax.NumberTerm;
import jason.asSyntax.StringTerm;
import jason.asSyntax.Term;
import java.util.List;
import java.util.regex.Pattern;
import javax.json.JsonArray;
import javax.json.JsonNumber;
import javax.json.JsonObject;
import javax.json.JsonObjectBuilder;
import javax.json.JsonString;
import javax.json.JsonValue;
import javax.json.spi.JsonProvider;

/** Turns the protocol's values into AgentSpeak's terms, and back. */
final class Terms {
    /** Looking for it anew, as each method of Json does, is slow. */
    static final JsonProvider JSON = JsonProvider.provider();

    private static final Pattern ATOM = Pattern.compile("(?!(true|false|null)$)[a-z]\\w*");
    private static final double WHOLE = 0x1p53;
    private static final int DEEPEST = 27;  // The protocol's limit, less the frame round a value.

    private Terms() {
    }

    static JsonObjectBuilder frame(String type) {
        return JSON.createObjectBuilder().add("type", type);
    }

    /** An id or other text, with no quotes round it. */
    static String text(JsonValue value) {
        return value instanceof JsonString string ? string.getString() : value.toString();
    }

    /** Its name gets a small first letter, as AgentSpeak needs. */
    static Literal literal(String name, Term... terms) {
        String functor = name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
        return ASSyntax.createLiteral(functor, terms);
    }

    static Term toTerm(JsonValue value) {
        if (value instanceof JsonString string) {
            String text = string.getString();
            return ATOM.matcher(text).matches() ? ASSyntax.createAtom(text) : ASSyntax.createString(text);
        } else if (value instanceof JsonNumber number) {
            return ASSyntax.createNumber(number.doubleValue());
        } else if (value instanceof JsonArray array) {
            return ASSyntax.createList(array.stream().map(Terms::toTerm).toList());
        } else if (value instanceof JsonObject object) {
            return ASSyntax.createList(object.entrySet().stream()
                .map(entry -> (Term) literal(entry.getKey(), toTerm(entry.getValue()))).toList());
        }
        return switch (value.getValueType()) {
            case TRUE -> Literal.LTrue;
            case FALSE -> Literal.LFalse;
            default -> ASSyntax.createAtom("null");
        };
    }

    /** Throws IllegalArgumentException for what no frame can hold. */
    static JsonValue toJson(Term term) {
        return toJson(term, 0);
    }

    private static JsonValue toJson(Term term, int depth) {
        if (depth > DEEPEST) {
            throw new IllegalArgumentException("a term cannot be nested over " + DEEPEST + " deep");
        } else if (!term.isGround()) {
            throw new IllegalArgumentException(term + " has a variable with no value");
        } else if (term.isNumeric()) {
            double number = number(term);
            boolean whole = number == Math.rint(number) && Math.abs(number) <= WHOLE;
            return whole ? JSON.createValue((long) number) : JSON.createValue(number);
        } else if (term.isString()) {
            return JSON.createValue(((StringTerm) term).getString());
        } else if (term.isList()) {
            return collection(((ListTerm) term).getAsList(), depth + 1);
        }
        String text = term instanceof Literal atom && atom.getArity() == 0 ? atom.getFunctor() : term.toString();
        return switch (text) {
            case "true" -> JsonValue.TRUE;
            case "false" -> JsonValue.FALSE;
            case "null" -> JsonValue.NULL;
            default -> JSON.createValue(text);
        };
    }

    static double number(Term term) {
        try {
            if (term instanceof NumberTerm number && term.isNumeric() && Double.isFinite(number.solve())) {
                return number.solve();
            }
        } catch (NoValueException error) {
            throw new IllegalArgumentException(term + " has no value", error);
        }
        throw new IllegalArgumentException(term + " is not a finite number");
    }

    /** A list of nothing but name(Value) is an object. */
    private static JsonValue collection(List<Term> items, int depth) {
        var array = JSON.createArrayBuilder();
        var object = JSON.createObjectBuilder();
        boolean named = !items.isEmpty()
            && items.stream().allMatch(item -> !item.isList() && item instanceof Literal pair && pair.getArity() == 1);
        for (Term item : items) {
            if (named) {
                object.add(((Literal) item).getFunctor(), toJson(((Literal) item).getTerm(0), depth));
            } else {
                array.add(toJson(item, depth));
            }
        }
        return named ? object.build() : array.build();
    }
}
