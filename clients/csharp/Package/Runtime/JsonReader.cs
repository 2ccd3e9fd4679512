#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Pineal
{
    /// <summary>JSON as RFC 8259 has it, and nothing more. A name given twice is a mistake.</summary>
    internal sealed class JsonReader
    {
        // Well over the protocol's limit, and well under the stack's.
        private const int Deepest = 128;

        private readonly string _text;
        private int _at;

        private JsonReader(string text) => _text = text;

        // NUL is legal nowhere, so it can stand for the end.
        private char Next => _at < _text.Length ? _text[_at] : '\0';

        public static Value Read(string text)
        {
            var reader = new JsonReader(text);
            var value = reader.ReadValue(0);
            reader.SkipSpace();
            return reader._at == text.Length ? value : throw reader.Expected("the end");
        }

        private Value ReadValue(int depth)
        {
            SkipSpace();
            return Next switch
            {
                '[' or '{' when depth == Deepest => throw Expected($"at most {Deepest} levels"),
                '[' => ReadList(depth + 1),
                '{' => ReadMap(depth + 1),
                '"' => ReadText(),
                't' => ReadWord("true", true),
                'f' => ReadWord("false", false),
                'n' => ReadWord("null", Value.Null),
                '-' or (>= '0' and <= '9') => ReadNumber(),
                _ => throw Expected("a value"),
            };
        }

        private Value ReadList(int depth)
        {
            var items = new List<Value>();
            for (_at++; Another(items.Count, ']');)
            {
                items.Add(ReadValue(depth));
            }
            return Value.List(items);
        }

        private Value ReadMap(int depth)
        {
            var entries = new Dictionary<string, Value>();
            for (_at++; Another(entries.Count, '}');)
            {
                SkipSpace();
                var name = ReadText();
                if (entries.ContainsKey(name))
                {
                    throw Expected($"'{name}' only once");
                }
                SkipSpace();
                entries[name] = Take(':') ? ReadValue(depth) : throw Expected("':'");
            }
            return Value.Owning(entries);
        }

        private bool Another(int soFar, char close)
        {
            SkipSpace();
            return !Take(close) && (soFar == 0 || Take(',') ? true : throw Expected($"',' or '{close}'"));
        }

        private string ReadText()
        {
            if (!Take('"'))
            {
                throw Expected("text in quotes");
            }
            StringBuilder? escaped = null;
            while (true)
            {
                var start = _at;
                while (Next is >= ' ' and not ('"' or '\\'))
                {
                    _at++;
                }
                var plain = _text[start.._at];
                if (Take('"'))
                {
                    return escaped?.Append(plain).ToString() ?? plain;
                }
                escaped ??= new StringBuilder();
                escaped.Append(plain).Append(Take('\\') ? ReadEscape() : throw Expected("a closing quote"));
            }
        }

        private char ReadEscape()
        {
            if (!Take('u'))
            {
                var which = "\"\\/bfnrt".IndexOf(Next, StringComparison.Ordinal);
                _at += which >= 0 ? 1 : throw Expected("an escape");
                return "\"\\/\b\f\n\r\t"[which];
            }
            var code = 0;
            for (var end = _at + 4; _at < end; _at++)
            {
                code = code * 16 + (Uri.IsHexDigit(Next) ? Uri.FromHex(Next) : throw Expected("four hex digits"));
            }
            return (char)code;
        }

        private double ReadNumber()
        {
            var start = _at;
            Take('-');
            if (!Take('0'))
            {
                SkipDigits();
            }
            if (Take('.'))
            {
                SkipDigits();
            }
            if (Take('e') || Take('E'))
            {
                _ = Take('+') || Take('-');
                SkipDigits();
            }
            return double.TryParse(_text[start.._at], NumberStyles.Float, CultureInfo.InvariantCulture, out var number)
                && double.IsFinite(number) ? number : throw Expected("a number that fits a double");
        }

        private Value ReadWord(string word, Value value)
        {
            _at += string.CompareOrdinal(_text, _at, word, 0, word.Length) == 0 ? word.Length : throw Expected(word);
            return value;
        }

        private void SkipDigits()
        {
            if (Next is < '0' or > '9')
            {
                throw Expected("a digit");
            }
            while (Next is >= '0' and <= '9')
            {
                _at++;
            }
        }

        private void SkipSpace()
        {
            while (Next is ' ' or '\t' or '\n' or '\r')
            {
                _at++;
            }
        }

        private bool Take(char wanted)
        {
            var there = Next == wanted;
            _at += there ? 1 : 0;
            return there;
        }

        private FormatException Expected(string what) => new($"bad JSON at character {_at}: expected {what}");
    }
}
