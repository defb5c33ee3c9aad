using System;
using System.Linq;

namespace Sartor
{
    // One of an atlas file's "frames" as a sprite: docs/schemas/atlas.schema.json.
    internal static unsafe class FrameReader
    {
        public static Native.sartor_sprite Read(Scope scope, string name, Field json, int page)
        {
            var place = Box(json["frame"].Required, default(PixelBox));
            // Some tools give the untrimmed size in spriteSourceSize, so only its corner counts.
            var trim = Box(json["spriteSourceSize"], default(PixelBox));
            int[] size = Numbers(json["sourceSize"], "w", "h") ?? new[] { trim.X + place.Width, trim.Y + place.Height };
            var center = new Vec2(0.5f, 0.5f);
            var pivot = Pair(json["anchor"], "x", "y", Pair(json["pivot"], "x", "y", center));
            var sprite = new Native.sartor_sprite
            {
                name = scope.Text(name),
                page = (uint)page,
                page_x = place.X,
                page_y = place.Y,
                trim = new PixelBox(trim.X, trim.Y, place.Width, place.Height),
                source_width = (uint)size[0],
                source_height = (uint)size[1],
                exact_size = Pair(json["exactSize"], "w", "h", default(Vec2)),
                pivot = pivot,
                has_pivot = Native.Bool(json["anchor"].Token != null || !pivot.Equals(center)),
                borders = ReadBorders(json, size[0], size[1]),
                content_marks = Box(json["contentMarks"], default(PixelBox)),
                nine_patch = Native.Bool(json["ninePatch"].Bool()),
                rotated = Native.Bool(json["rotated"].Bool()),
                added = Native.Bool(json["added"].Bool()),
            };
            if (json["vertices"].Exists || json["verticesUV"].Exists || json["triangles"].Exists)
                ReadMesh(scope, json, ref sprite);
            return sprite;
        }

        private static int[] Numbers(Field json, params string[] keys) =>
            json.Exists ? Array.ConvertAll(keys, key => json[key].Required.Whole(0, Native.MaxImageSide)) : null;

        private static PixelBox Box(Field json, PixelBox fallback) =>
            Numbers(json, "x", "y", "w", "h") is int[] n ? new PixelBox(n[0], n[1], n[2], n[3]) : fallback;

        private static Vec2 Pair(Field json, string first, string second, Vec2 fallback) =>
            new Vec2(json[first].Float(fallback.X), json[second].Float(fallback.Y));

        private static Borders ReadBorders(Field json, int width, int height)
        {
            var middle = Box(json["scale9Borders"], new PixelBox(0, 0, width, height));
            bool inTexels = !json["bordersInUnits"].Bool();
            return inTexels && Numbers(json["borders"], "left", "top", "right", "bottom") is int[] n
                ? new Borders(n[0], n[1], n[2], n[3])
                : new Borders(middle.X, middle.Y,
                    Math.Max(width - middle.X - middle.Width, 0), Math.Max(height - middle.Y - middle.Height, 0));
        }

        private static void ReadMesh(Scope scope, Field json, ref Native.sartor_sprite sprite)
        {
            Field points = json["vertices"].Required, uvs = json["verticesUV"];
            if (points.Count != uvs.Count)
                throw json.Failure("a mesh needs \"vertices\" and \"verticesUV\" with equally many pairs of numbers");
            var vertices =
                points.Elements.Zip(uvs.Elements, (point, uv) => Vertex(point.Floats(2), uv.Floats(2))).ToArray();
            var indices = json["triangles"].Required.Elements
                .SelectMany(triangle => triangle.Count == 3 ? triangle.Elements : throw triangle.Wrong("three indices"))
                .Select(index => index.Exists ? index.Whole() : throw index.Wrong("an index")).ToArray();
            sprite.tight = 1;
            sprite.vertices = (Native.sartor_sprite_vertex*)scope.CopyAll(vertices);
            sprite.vertex_count = (uint)vertices.Length;
            sprite.indices = (uint*)scope.CopyAll(indices);
            sprite.index_count = (uint)indices.Length;
        }

        private static Native.sartor_sprite_vertex Vertex(float[] point, float[] uv) =>
            new Native.sartor_sprite_vertex { x = point[0], y = point[1], u = uv[0], v = uv[1] };
    }
}
