using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Sartor
{
    // An atlas from its JSON files: docs/schemas/atlas.schema.json.
    internal sealed unsafe class AtlasReader
    {
        private const int Version = 2, LongestChain = 64;

        private readonly Scope scope;
        private readonly string path;
        private readonly Func<string, string> readText;
        private readonly Func<string, RgbaImage> readImage;
        private readonly List<Native.sartor_sprite> sprites = new List<Native.sartor_sprite>();
        private readonly List<Native.sartor_image> pages = new List<Native.sartor_image>();
        private readonly List<string> pageFiles = new List<string>();
        private readonly PackOptions options = new PackOptions();
        private Field own; // What only Sartor writes.

        private AtlasReader(Scope scope, string path, Func<string, string> readText, Func<string, RgbaImage> readImage)
        {
            this.scope = scope;
            this.path = path;
            this.readText = readText;
            this.readImage = readImage;
        }

        public static Atlas Load(string path, Func<string, string> readText, Func<string, RgbaImage> readImage)
        {
            var chain = new List<Atlas>();
            try
            {
                var seen = new HashSet<string>();
                for (string next = Paths.Beside("", path); next != null;)
                {
                    if (!seen.Add(next) || seen.Count > LongestChain)
                    {
                        throw new SartorException(
                            Status.Data, $"{path}: the replacement {next} leads into a cycle; clear one of them");
                    }
                    chain.Add(LoadAlone(next, readText, readImage, out next));
                }
                for (int i = 1; i < chain.Count; i++)
                    chain[i - 1].Replacement = chain[i];
            }
            catch
            {
                chain.ForEach(atlas => atlas.Dispose());
                throw;
            }
            return chain[0];
        }

        private static Atlas LoadAlone(
            string path, Func<string, string> readText, Func<string, RgbaImage> readImage, out string replacement)
        {
            using (var scope = new Scope())
            {
                var reader = new AtlasReader(scope, path, readText, readImage);
                Atlas atlas = null;
                InFile(path, () => atlas = reader.Read());
                string named = reader.own["replacement"].Text();
                replacement = named != null ? Paths.Beside(path, named) : null;
                return atlas;
            }
        }

        // Puts the file's name before any failure.
        private static void InFile(string file, Action work)
        {
            try
            {
                work();
            }
            catch (SartorException failure)
            {
                throw new SartorException(failure.Status, $"{file}: {failure.Message}", failure.InnerException);
            }
            catch (Exception e) when (e is FileNotFoundException || e is DirectoryNotFoundException)
            {
                throw new SartorException(Status.NotFound, $"{file}: there is no such file", e);
            }
            catch (Exception e) when (e is IOException || e is UnauthorizedAccessException)
            {
                throw new SartorException(Status.Io, $"{file}: {e.Message}", e);
            }
        }

        private Field Open(string file) => Field.Parse(readText(file) ?? throw new FileNotFoundException());

        private Atlas Read()
        {
            var json = Open(path);
            var related = json["meta"]["related_multi_packs"].Names();
            var desc = ReadMeta(json["meta"], related);
            ReadPages(json);
            foreach (string other in related.Select(name => Paths.Beside(path, name)).Where(file => file != path))
                InFile(other, () => ReadPages(Open(other)));
            desc.sprites = (Native.sartor_sprite*)scope.Pin(sprites.ToArray());
            desc.sprite_count = (uint)sprites.Count;
            desc.aliases = scope.Names(Spelling.Aliases(sprites.Select(sprite => Utf8.Read(sprite.name))));
            desc.pages = (Native.sartor_image*)scope.Pin(pages.ToArray());
            desc.page_count = (uint)pages.Count;
            desc.opts = options.Lend(scope);
            var status = Native.sartor_atlas_create(Host.Current, &desc, out var pointer, out var error);
            return new Atlas(Handle.Created(status, ref error, pointer, Native.sartor_atlas_destroy), pageFiles);
        }

        private Native.sartor_atlas_desc ReadMeta(Field meta, string[] related)
        {
            own = meta["sartor"];
            own.CheckVersion("atlas", Version);
            if (own["page"].Whole() > 0)
            {
                throw new SartorException(Status.Argument, "this is a later page of an atlas; name its first file, "
                    + (related.FirstOrDefault() ?? "which has no number"));
            }
            options.Scale = ReadScale(meta["scale"]);
            float pixelSize = own["pixelSize"].Float(1 / options.Scale);
            ReadSettings(own["settings"]);
            return new Native.sartor_atlas_desc
            {
                struct_size = (uint)sizeof(Native.sartor_atlas_desc),
                sprite_stride = (uint)sizeof(Native.sartor_sprite),
                replacement_file = scope.Text(own["replacement"].Text()),
                pixel_size = pixelSize,
                revision = (uint)own["revision"].Whole(0, 0, uint.MaxValue),
            };
        }

        // TexturePacker writes the scale as text, and free-tex-packer as a number.
        private static float ReadScale(Field json)
        {
            float scale = json.IsNumber ? json.Float(1) : 1;
            if (json.IsText)
                float.TryParse(json.Text(), NumberStyles.Float, CultureInfo.InvariantCulture, out scale);
            return scale >= 0.001f && scale <= 16 ? scale : 1;
        }

        private void ReadSettings(Field json)
        {
            options.Shape = (PackShape)json["shape"].Choice((int)options.Shape, "rect", "tight");
            options.Effort = (PackEffort)json["effort"].Choice((int)options.Effort, "fast", "normal", "best");
            options.MaxSize = json["maxSize"].Whole(options.MaxSize);
            options.Padding = json["padding"].Whole(options.Padding);
            options.Margin = json["margin"].Whole(options.Margin);
            options.Extrude = json["extrude"].Whole(options.Extrude);
            options.Multiple = json["multiple"].Whole(options.Multiple);
            options.AlphaThreshold = json["alphaThreshold"].Whole(options.AlphaThreshold);
            options.Detail = json["detail"].Whole(options.Detail);
            options.MaxVertices = json["maxVertices"].Whole(options.MaxVertices);
            options.Scale = json["scale"].Float(options.Scale);
            options.Trim = json["trim"].Bool(options.Trim);
            if (json["rotate"].Exists)
                options.Rotate = json["rotate"].Bool(false);
            options.PowerOfTwo = json["pot"].Bool(options.PowerOfTwo);
            options.Premultiply = json["premultiply"].Bool(options.Premultiply);
            options.TrimMargin = json["trimMargin"].Whole(own.Exists ? 0 : options.TrimMargin); // Version 1 has none.
            options.Mipmaps = json["mipmaps"].Whole(options.Mipmaps);
            options.KeepClearColor = json["keepClearColor"].Bool(options.KeepClearColor);
        }

        // Phaser's variant has all pages in one file, as "textures".
        private void ReadPages(Field json)
        {
            foreach (var texture in json["textures"].Elements)
                ReadPage(texture, texture);
            if (json["textures"].Count == 0)
                ReadPage(json, json["meta"]);
        }

        // `facts` has the page's "image" and "size".
        private void ReadPage(Field json, Field facts)
        {
            var frames = json["frames"];
            if (!frames.Exists)
                throw json.Failure("not an atlas: it has no \"frames\"");
            foreach (var frame in frames.IsList ? frames.Elements : frames.Members)
            {
                string name = frame.Key ?? frame["filename"].Required.Text();
                var sprite = FrameReader.Read(scope, name, frame, pages.Count);
                if (sprite.tight != 0 && !own.Exists)
                    options.Shape = PackShape.Tight;
                sprites.Add(sprite);
            }
            string file = Paths.Beside(path, facts["image"].Required.Text());
            var page = ReadPixels(file, facts["size"]);
            // Other tools store no settings, and an edit must have room for what is there.
            if (!own.Exists)
                options.MaxSize = (int)Math.Max(options.MaxSize, Math.Max(page.width, page.height));
            pages.Add(page);
            pageFiles.Add(file);
        }

        private Native.sartor_image ReadPixels(string file, Field size)
        {
            int width = size["w"].Whole(0, Native.MaxImageSide), height = size["h"].Whole(0, Native.MaxImageSide);
            if (readImage == null)
            {
                return size.Exists
                    ? new Native.sartor_image { width = (uint)width, height = (uint)height }
                    : throw size.Failure("\"size\" is missing; add it, or load the atlas with its images");
            }
            RgbaImage image = null;
            InFile(file, () => image = readImage(file) ?? throw new FileNotFoundException());
            if (width > 0 && (width != image.Width || height != image.Height))
            {
                throw size.Failure($"{file} is {image.Width} x {image.Height} px, but the JSON says "
                    + $"{width} x {height}; they are not from the same pack");
            }
            return image.Lend(scope);
        }
    }
}
