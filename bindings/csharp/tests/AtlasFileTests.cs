using System;
using System.IO;
using System.Linq;
using Newtonsoft.Json.Linq;
using NUnit.Framework;

namespace Sartor.Tests
{
    public sealed class AtlasFileTests : IDisposable
    {
        private const string Fixture = "tests/fixtures/atlas-v1/atlas.json";

        private readonly TemporaryFolder folder = new TemporaryFolder();

        public void Dispose() => folder.Dispose();

        [Test]
        public void TheFixtureReadsAsInC() => Expect.InEachCulture(() => AssertReadsAsInC(Fixture));

        [TestCase("samples/doll", "--shape tight --max-size 512 --effort fast")]
        [TestCase("samples/ui", "--scale 0.37 --pot --extrude 1 --margin 3 --no-rotate --premultiply")]
        [TestCase("samples/ui", "--rotate --trim-margin 3 --mipmaps 2 --keep-clear-color")]
        public void APackOfTheSamplesReadsAsInC(string source, string flags) => AssertReadsAsInC(Pack(source, flags));

        [TestCase("irregular/foliage", "--shape tight --max-size 700 --effort fast")]
        [TestCase("ui/basic", "--max-size 256 --effort fast --rotate")]
        public void APackOfRealArtReadsAsInC(string source, string flags)
        {
            string path = Pack(Project.Shared("data/sprites/" + source), flags);
            AssertReadsAsInC(path);
            using (var atlas = Atlas.Load(path))
                Assert.IsTrue(atlas.Pages.Count > 1 && atlas.Sprites.Any(sprite => sprite.Rotated));
        }

        [TestCase("{'frames': [{'filename': '2020-01-02T03:04:05', 'frame': {'x':1,'y':2,'w':3,'h':4}, 'rotated': true,"
            + " 'pivot': {'x':0.25,'y':1}}], 'meta': {'image': 'art\\\\p.png', 'size': SIZE, 'scale': '0.5'}}")]
        [TestCase("{'textures': [{'image': 'art/p.png', 'size': SIZE, 'frames': [{'filename': '帽子 😀', 'frame':"
            + " {'x':0,'y':0,'w':9,'h':9.0}, 'scale9Borders': {'x':1,'y':2,'w':3,'h':4}}]}], 'meta': {'scale': 2}}")]
        [TestCase(
            "{'meta': {'size': SIZE, 'image': './art/p.png'}, 'frames': {'a': {'frame': {'x':0,'y':0,'w':4,'h':4},"
            + " 'spriteSourceSize': {'x':2,'y':1,'w':9,'h':9}, 'vertices': [[2,1],[6,1],[2,5]],"
            + " 'verticesUV': [[0,0],[4,0],[0,4]], 'triangles': [[0,1,2]]}}}")]
        [TestCase("{'meta': {'size': SIZE, 'image': 'art/p.png'}, 'frames': {'a': {'frame': {'x':0,'y':0,'w':9,'h':9},"
            + " 'scale9Borders': {'x':1,'y':2,'w':3,'h':4}, 'contentMarks': {'x':2,'y':0,'w':6,'h':0},"
            + " 'borders': {'left':0.5,'top':1,'right':2.5,'bottom':1.5}, 'bordersInUnits': true}}}")]
        public void OtherToolsFilesReadAsInC(string json)
        {
            Directory.CreateDirectory(folder["art"]);
            File.Copy("samples/ui/star.png", folder["art/p.png"]);
            var page = Io.ReadImage(folder["art/p.png"]);
            json = json.Replace("SIZE", $"{{'w': {page.Width}, 'h': {page.Height}}}").Replace('\'', '"');
            File.WriteAllText(folder["other.json"], json);
            Expect.InEachCulture(() => AssertReadsAsInC(folder["other.json"]));
        }

        [Test]
        public void ABomAndWindowsLineEndsChangeNothing()
        {
            Func<string, string> resaved = file => "\uFEFF" + File.ReadAllText(file).Replace("\n", "\r\n");
            using (Atlas plain = Io.LoadAtlas(Fixture),
                other = Atlas.Load(Fixture.Replace('/', '\\'), resaved, Io.ReadImage))
                Assert.AreEqual(Io.Describe(plain), Io.Describe(other));
        }

        [TestCase("\"version\": 1,", "\"version\": 3,", Status.Unsupported, "version 3 of the atlas format")]
        [TestCase("\"page\": 0", "\"page\": 1", Status.Argument, "name its first file")]
        [TestCase("\"b.png\"", "\"a.png\"", Status.Data, "line 4: the key \"a.png\" stands twice")]
        [TestCase("\"rotated\":true", "\"rotated\":1", Status.Data, "line 3")]
        [TestCase("\"frame\":{\"x\":0,", "\"frame\":{\"x\":-1,", Status.Data, "whole number from 0 to 16384")]
        [TestCase("\"frame\":{\"x\":0,", "\"frame\":{\"x\":99999999999999999999999,", Status.Data, "whole number")]
        [TestCase("\"frame\":{\"x\":0,", "\"frame\":{", Status.Data, "\"x\" is missing")]
        [TestCase("\"triangles\":[", "\"triangles\":[[0,1,99],", Status.Data, "a.png")]
        [TestCase("\"verticesUV\":[", "\"verticesUV\":[[0,1],", Status.Data, "equally many")]
        [TestCase("\"frames\"", "\"sprites\"", Status.Data, "not an atlas")]
        [TestCase("\"tight\"", "\"snug\"", Status.Data, "one of \"rect\", \"tight\"")]
        [TestCase("atlas-1.json", "gone.json", Status.NotFound, "gone.json: there is no such file")]
        [TestCase("\"atlas.png\"", "\"atlas-1.png\"", Status.Data, "not from the same pack")]
        public void AFaultIsNamedWithItsFile(string old, string replacement, Status status, string cause)
        {
            Func<string, string> damaged = file => File.ReadAllText(file).Replace(old, replacement);
            Expect.Failure(status, cause, () => Atlas.Load(Fixture, damaged, Io.ReadImage));
            Expect.Failure(status, Fixture + ": ", () => Atlas.Load(Fixture, damaged, Io.ReadImage));
        }

        [Test]
        public void AFileCutShortIsRefused()
        {
            string whole = File.ReadAllText(Fixture).TrimEnd();
            for (int length = whole.Length - 1; length >= 0; length -= length > whole.Length - 30 ? 1 : 23)
                Expect.Failure(Status.Data, "line ", () => Atlas.Load(Fixture, file => whole.Substring(0, length)));
        }

        [Test]
        public void WithoutPixelsItDrawsButCannotBeRepacked()
        {
            using (var atlas = Atlas.Load(Fixture))
            {
                Assert.AreEqual("tests/fixtures/atlas-v1/atlas-1.png", atlas.Pages[atlas.Find("c.png").Page].File);
                Assert.IsNull(atlas.CopyPage(0));
                Expect.Failure(Status.Argument, "pixels", () => atlas.Extract("a.png"));
                Expect.Failure(Status.Argument, "pixels", () => atlas.Repack(new PackOptions()));
                atlas.Set(new[] { "b.png" }, new Borders(1, 1, 1, 1));
                Assert.IsNotNull(atlas.Pages[0].File);
            }
        }

        [Test]
        public void AReplacementIsFollowedAndAnEngineCanKeepAllItsFiles()
        {
            string sd = folder["sd/atlas.json"], hd = folder["hd/atlas.json"];
            Project.Sartor("pack", "samples/ui", "-o", sd, "--scale", "0.5");
            Project.Sartor("pack", "samples/ui", "-o", hd);
            Project.Sartor("atlas", "set", sd, "--replacement", hd);
            var files = new AtlasFiles();
            files.Gather(sd, File.ReadAllText).Dispose();
            Assert.AreEqual(new[] { sd, hd }, files.Paths);
            File.WriteAllText(hd, File.ReadAllText(sd).Replace("../hd/", "..\\\\sd\\\\"));
            Expect.Failure(Status.Data, "cycle", () => Atlas.Load(sd));
            using (var atlas = files.Load())
            {
                Assert.AreEqual(folder["hd/atlas.png"], atlas.Pages.Single().File);
                int width = atlas.Find("star.png").Width;
                atlas.Replacement = null;
                Assert.AreEqual(width / 2, atlas.Find("star.png").Width);
                Assert.AreEqual(width, atlas.Find("star.png").NativeSize.X);
            }
        }

        [Test]
        public void AnImporterClaimsOnlyAFirstPage()
        {
            Assert.IsTrue(AtlasFiles.IsFirstPage(File.ReadAllText(Fixture)));
            Assert.IsFalse(AtlasFiles.IsFirstPage(File.ReadAllText("tests/fixtures/atlas-v1/atlas-1.json")));
            foreach (string other in new[] { "", "[\"sartor\"]", "{\"meta\": \"sartor\"}", "{\"sartor\": 1}" })
                Assert.IsFalse(AtlasFiles.IsFirstPage(other), other);
        }

        [TestCase(1, 1, 32)]
        [TestCase(2048, 5, 2048)]
        [TestCase(5, 2049, 4096)]
        public void APagesTextureIsNotShrunk(int width, int height, int size) => Assert.AreEqual(size,
            AtlasFiles.TextureSizeFor(
                new AtlasPage(new Native.sartor_image { width = (uint)width, height = (uint)height }, "")));

        private string Pack(string source, string flags)
        {
            Project.Sartor(new[] { "pack", source, "-o", folder["atlas.json"] }.Concat(flags.Split()).ToArray());
            return folder["atlas.json"];
        }

        private static void AssertReadsAsInC(string path)
        {
            using (Atlas expected = Io.LoadAtlas(path), atlas = Atlas.Load(path, readImage: Io.ReadImage))
            {
                Assert.AreEqual(Io.Describe(expected), Io.Describe(atlas));
                Assert.AreEqual(expected.Revision, atlas.Revision);
                var listed = StrictReader.Parse(Project.Sartor("atlas", "list", path, "--json"))["sprites"];
                Assert.AreEqual(listed.Count(), atlas.Sprites.Count);
                foreach (var entry in listed)
                    AssertListed(entry, atlas.Find((string)entry["name"]));
            }
        }

        private static void AssertListed(JToken entry, AtlasSprite s)
        {
            var numbers =
                new[] { "size", "trim", "at", "pivot", "borders", "content_borders" }
                    .SelectMany(key => entry[key].Values<float>());
            Assert.AreEqual(numbers.ToArray(), new[]
            {
                s.Width, s.Height, s.Trim.X, s.Trim.Y, s.Trim.Width, s.Trim.Height, s.PageBox.X, s.PageBox.Y,
                s.Pivot.X, s.Pivot.Y, s.Borders.Left, s.Borders.Top, s.Borders.Right, s.Borders.Bottom,
                s.ContentBorders.Left, s.ContentBorders.Top, s.ContentBorders.Right, s.ContentBorders.Bottom,
            }, s.Name);
            Assert.AreEqual((int)entry["page"], s.Page);
            Assert.AreEqual(new[] { (bool)entry["rotated"], (bool)entry["tight"] }, new[] { s.Rotated, s.Tight });
        }
    }
}
