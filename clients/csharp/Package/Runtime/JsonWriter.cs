#nullable enable
using System;
using System.Globalization;
using System.Text;

namespace Pineal
{
    internal static class JsonWriter
    {
        private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        public static string Write(Value value) => new StringBuilder().Put(value).ToString();

        private static StringBuilder Put(this StringBuilder text, Value value)
        {
            var comma = "";
            switch (value.Kind)
            {
                case ValueKind.Bool:
                    return text.Append(value.AsBool() ? "true" : "false");
                case ValueKind.Number:
                    return text.Append(Digits(value.AsDouble()));
                case ValueKind.Text:
                    return text.Quote(value.AsString());
                case ValueKind.List:
                    text.Append('[');
                    foreach (var item in value.AsList())
                    {
                        text.Append(comma).Put(item);
                        comma = ",";
                    }
                    return text.Append(']');
                case ValueKind.Map:
                    text.Append('{');
                    foreach (var entry in value.AsMap())
                    {
                        text.Append(comma).Quote(entry.Key).Append(':').Put(entry.Value);
                        comma = ",";
                    }
                    return text.Append('}');
                default:
                    return text.Append("null");
            }
        }

        private static string Digits(double number)
        {
            if (number % 1 == 0 && Math.Abs(number) <= 1L << 53)
            {
                return ((long)number).ToString(Invariant);
            }
            // On Mono, "R" may lose the last digit.
            var brief = number.ToString("R", Invariant);
            return double.TryParse(brief, NumberStyles.Float, Invariant, out var back) && back == number
                ? brief
                : number.ToString("G17", Invariant);
        }

        private static StringBuilder Quote(this StringBuilder text, string words)
        {
            text.Append('"');
            foreach (var letter in words)
            {
                _ = letter switch
                {
                    '"' or '\\' => text.Append('\\').Append(letter),
                    < ' ' => text.Append("\\u").Append(((int)letter).ToString("x4", Invariant)),
                    _ => text.Append(letter),
                };
            }
            return text.Append('"');
        }
    }
}
