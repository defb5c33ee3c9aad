using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace Sartor
{
    // From the tree of wardrobe.json to what sartor_wardrobe_create takes: docs/wardrobe-format.md.
    internal sealed unsafe class WardrobeReader
    {
        private const int Version = 1;

        private static readonly string[] TopFields = { "version", "order", "colors", "slots", "skeleton", "files" };
        private static readonly string[] ColorFields = { "default", "palette", "materials" };
        private static readonly string[] SlotFields =
            new[] { "items", "default", "optional", "multiple", "mount" }.Concat(LayerReader.TintingFields).ToArray();
        private static readonly string[] HidingFields = { "hides", "hides_meshes", "hides_bones" };
        private static readonly string[] ItemFields = new[] { "layers", "tags", "requires", "excludes", "thumbnail" }
            .Concat(HidingFields).Concat(LayerReader.Fields).ToArray();

        private readonly Scope scope;
        private readonly List<Native.sartor_item> items = new List<Native.sartor_item>();
        private readonly HashSet<string> depths = new HashSet<string>();
        private string extension;

        public WardrobeReader(Scope scope)
        {
            this.scope = scope;
        }

        public Native.sartor_wardrobe_desc Read(Field json)
        {
            json.CheckVersion("wardrobe", Version);
            json.WarnOfUnknown(TopFields);
            extension = json["skeleton"].Exists ? "glb" : "png";
            var colors = json["colors"].SortedMembers.Select(ReadColor).ToArray();
            var slots = json["slots"].SortedMembers.Select(ReadSlot).ToArray();
            return new Native.sartor_wardrobe_desc
            {
                struct_size = (uint)sizeof(Native.sartor_wardrobe_desc),
                slot_stride = (uint)sizeof(Native.sartor_slot),
                item_stride = (uint)sizeof(Native.sartor_item),
                layer_stride = (uint)sizeof(Native.sartor_layer),
                color_stride = (uint)sizeof(Native.sartor_named_color),
                slot_count = (uint)slots.Length,
                item_count = (uint)items.Count,
                color_count = (uint)colors.Length,
                slots = (Native.sartor_slot*)scope.Pin(slots),
                items = (Native.sartor_item*)scope.Pin(items.ToArray()),
                colors = (Native.sartor_named_color*)scope.Pin(colors),
                order = scope.Names(ReadOrder(json)),
                skeleton = ReadSkeleton(json["skeleton"]),
                aliases = scope.Names(Spelling.Aliases(KeysAndTexts((JContainer)json.Token))),
            };
        }

        private static IEnumerable<string> KeysAndTexts(JContainer tree) => tree.Descendants()
            .Select(token => (token as JProperty)?.Name ?? (token as JValue)?.Value as string)
            .Where(name => name != null);

        // A path, or an object like a layer's.
        private Native.sartor_layer* ReadSkeleton(Field json)
        {
            if (!json.Exists)
                return null;
            return (Native.sartor_layer*)scope.Copy(json.IsText
                ? LayerReader.Placed(scope, json, null, default(Field), default(Field))
                : LayerReader.Listed(scope, json, default(Field)));
        }

        private Native.sartor_named_color ReadColor(Field json)
        {
            json.WarnOfUnknown(ColorFields);
            var palette = json["palette"].Elements.Select(color => color.Tint()).ToArray();
            return new Native.sartor_named_color
            {
                name = scope.Text(json.Key),
                palette = (Rgba*)scope.Pin(palette),
                palette_count = (uint)palette.Length,
                default_tint = json["default"].Tint(),
                materials = Names(json["materials"]),
            };
        }

        private Native.sartor_slot ReadSlot(Field json)
        {
            json.WarnOfUnknown(SlotFields);
            depths.Add(Spelling.Composed(json.Key));
            items.AddRange(json["items"].SortedMembers.Select(item => ReadItem(item, json.Key)));
            return new Native.sartor_slot
            {
                name = scope.Text(json.Key),
                defaults = Names(json["default"]),
                tinting = LayerReader.Tinting(scope, json),
                optional = Native.Bool(json["optional"].Bool()),
                multiple = Native.Bool(json["multiple"].Bool()),
                mounts = Names(json["mount"]),
            };
        }

        private Native.sartor_item ReadItem(Field json, string slot)
        {
            json.WarnOfUnknown(ItemFields);
            var layers = ReadLayers(json, slot);
            foreach (var layer in layers)
                depths.Add(Spelling.Composed(Utf8.Read(layer.depth) ?? slot));
            var thumbnail = json["thumbnail"];
            return new Native.sartor_item
            {
                name = scope.Text(json.Key),
                slot = scope.Text(slot),
                layers = (Native.sartor_layer*)scope.CopyAll(layers),
                layer_count = (uint)layers.Length,
                tinting = LayerReader.Tinting(scope, json),
                tags = Names(json["tags"]),
                required_tags = Names(json["requires"]),
                excluded_tags = Names(json["excludes"]),
                hidden_slots = Names(json["hides"]),
                hidden_meshes = Names(json["hides_meshes"]),
                hidden_bones = Names(json["hides_bones"]),
                hides_only_named = Native.Bool(HidingFields.Any(key => json[key].IsList && json[key].Count == 0)),
                thumbnail = thumbnail.Exists ? scope.Text(LayerReader.PathInside(thumbnail.Text(), thumbnail)) : null,
            };
        }

        private Native.sartor_layer[] ReadLayers(Field item, string slot)
        {
            if (!item["layers"].Exists)
            {
                string usualFile = $"{slot}/{item.Key}.{extension}";
                return new[] { LayerReader.Placed(scope, item["file"], usualFile, item, default(Field)) };
            }
            if (item["file"].Token != null)
                throw item.Failure("has both \"file\" and \"layers\"; move the file into the layers");
            return item["layers"].Elements.Select(layer => LayerReader.Listed(scope, layer, item)).ToArray();
        }

        // Comes after the slots, to compare the two.
        private string[] ReadOrder(Field json)
        {
            if (json["order"].IsText)
                throw json["order"].Wrong("a list, in [ ]");
            string[] order = json["order"].Names();
            foreach (string name in order.Where(name => !depths.Contains(Spelling.Composed(name))))
                json["order"].Notify(NoticeKind.Skipped, $"\"{name}\" is no slot, and no layer's depth");
            if (order.Length == 0)
                return order;
            var slots = json["slots"].Members.Select(slot => Spelling.Composed(slot.Key));
            foreach (string slot in slots.Except(order.Select(Spelling.Composed)))
                json["order"].Notify(NoticeKind.Repaired, $"slot \"{slot}\" is not here, so it goes in front; add it");
            return order;
        }

        private Native.sartor_names Names(Field json) => scope.Names(json.Names());
    }
}
