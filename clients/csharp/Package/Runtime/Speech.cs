#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Pineal
{
    /// <summary>Something that a character has said.</summary>
    public sealed class Speech
    {
        internal Speech(Value said)
        {
            Agent = said["agent"].AsString();
            To = said["to"].IsNull ? null : said["to"].AsList().Select(id => id.AsString()).ToArray();
            Performative = said["performative"].AsString();
            Channel = said["channel"].AsString();
            Content = said["content"];
            Text = said["text"].AsString();
        }

        /// <summary>The speaker's id.</summary>
        public string Agent { get; }

        /// <summary>The ids of those spoken to, or null for all in earshot.</summary>
        public IReadOnlyList<string>? To { get; }

        /// <summary>Such as "inform" or "propose".</summary>
        public string Performative { get; }

        /// <summary>Such as "voice".</summary>
        public string Channel { get; }

        /// <summary>What was said, as data.</summary>
        public Value Content { get; }

        /// <summary>What was said, as a sentence for a speech bubble.</summary>
        public string Text { get; }
    }
}
