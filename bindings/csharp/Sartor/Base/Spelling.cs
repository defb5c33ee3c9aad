using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Sartor
{
    // A keyboard types "é" as one character (NFC), and macOS saves it in a file's name as two (NFD).
    internal static class Spelling
    {
        public static string Composed(string name) => InForm(name, NormalizationForm.FormC);

        // Those of NFC and NFD that differ from the name.
        public static IEnumerable<string> OtherForms(string name) =>
            new[] { Composed(name), InForm(name, NormalizationForm.FormD) }.Where(form => form != name);

        // For C: each other form of a name, and then the name itself.
        public static string[] Aliases(IEnumerable<string> names) =>
            names.SelectMany(name => OtherForms(name).SelectMany(form => new[] { form, name })).ToArray();

        // Lets each key's other forms find its value too, unless they are keys themselves.
        public static Dictionary<string, T> WithOtherForms<T>(Dictionary<string, T> named)
        {
            foreach (var entry in named.ToList())
            {
                foreach (string form in OtherForms(entry.Key).Where(form => !named.ContainsKey(form)))
                    named.Add(form, entry.Value);
            }
            return named;
        }

        // The path with each part in the form that the disk has.
        public static string OnDisk(string path)
        {
            if (Exists(path) || !OtherForms(path).Any())
                return path;
            string folder = OnDisk(Path.GetDirectoryName(path)), name = Path.GetFileName(path);
            var paths = new[] { name }.Concat(OtherForms(name)).Select(form => Path.Combine(folder, form)).ToList();
            return paths.FirstOrDefault(Exists) ?? paths[0];
        }

        private static bool Exists(string path) => File.Exists(path) || Directory.Exists(path);

        private static string InForm(string name, NormalizationForm form)
        {
            try
            {
                return name.All(letter => letter < 0x80) ? name : name.Normalize(form);
            }
            catch (ArgumentException)
            {
                return name; // It is not valid Unicode.
            }
        }
    }
}
