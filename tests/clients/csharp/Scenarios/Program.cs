// Plays the scenario that is named, and prints a line of JSON, [name, value], for each thing that it notes.
// Each runs as a Unity game would: under a context of one thread, and here in a culture with odd numbers too.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using System.Threading;
using Pineal;

namespace Scenarios
{
    internal static class Program
    {
        private static readonly StreamWriter Out =
            new(Console.OpenStandardOutput(), new UTF8Encoding(false)) { AutoFlush = true };

        public static void Note(string name, Value value) => Out.WriteLine(Value.List(name, value));

        /// <summary>Notes the type and the message of what is thrown, or null.</summary>
        public static void Try(string name, Action attempt)
        {
            try
            {
                attempt();
                Note(name, Value.Null);
            }
            catch (Exception error)
            {
                Note(name, $"{error.GetType().Name}: {error.Message}");
            }
        }

        private static void Main(string[] args)
        {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NumberGroupSeparator) = (",", ".");
            culture.NumberFormat.NegativeSign = "\u2212";
            CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = culture;
            SynchronizationContext.SetSynchronizationContext(MainThread.It);

            var scenario = new[] { typeof(Acting), typeof(Mirroring), typeof(Linking) }
                .SelectMany(type => type.GetMethods()).Single(method => method.Name == args[0]);
            try
            {
                scenario.Invoke(null, args.Skip(1).ToArray<object>());
            }
            catch (TargetInvocationException error) when (error.InnerException is BridgeException end)
            {
                Note("ended", Value.List(end.Code, end.Message));
            }
            Note("thread", Value.List(MainThread.It.Checks, MainThread.It.Strays, MainThread.It.Posts));
        }
    }
}
