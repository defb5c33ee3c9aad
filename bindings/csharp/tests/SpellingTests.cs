using System;
using System.IO;
using System.Linq;
using NUnit.Framework;

namespace Sartor.Tests
{
    public sealed class SpellingTests : IDisposable
    {
        private const string Composed = "\u00e9\uba38\u304c", Decomposed = "e\u0301\u1106\u1165\u304b\u3099";

        private readonly TemporaryFolder folder = new TemporaryFolder();

        public void Dispose() => folder.Dispose();

        [TestCase(Decomposed, Composed)]
        [TestCase(Composed, Decomposed)]
        public void AWardrobeAndItsLooksTakeEitherForm(string saved, string typed)
        {
            Func<string, string> json = text => text.Replace('\'', '"').Replace("S", saved).Replace("T", typed);
            Assert.IsEmpty(Expect.Notices(() =>
            {
                using (var wardrobe = Wardrobe.Parse(json("{'order': ['T', 'hat'], 'slots': {'S': {'items': "
                    + "{'S': {'tags': 'S'}}}, 'hat': {'items': {'a': {'requires': 'T'}}}}}")))
                using (var look = Look.Parse(
                    wardrobe, json("{'wear': {'T': 'T', 'hat': 'a'}, 'tints': {'T': '#ff0000'}}")))
                {
                    Assert.AreEqual(saved, wardrobe.Find(typed, typed).Name);
                    Assert.AreEqual(new[] { saved, "a" }, look.Layers.Select(layer => layer.Item.Name).ToArray());
                    Assert.AreEqual(saved, look.Find(typed).Name);
                    Assert.AreEqual(255, look.GetTint(typed).R);
                }
            }));
        }

        [TestCase(Decomposed, Composed)]
        [TestCase(Composed, Decomposed)]
        public void AnAtlasAndItsSpritesAreFoundInEitherForm(string saved, string typed)
        {
            Directory.CreateDirectory(folder[saved]);
            string json = "{'frames': {'S.png': {'frame': {'x': 0, 'y': 0, 'w': 2, 'h': 2}}},"
                + " 'meta': {'image': 'a.png', 'size': {'w': 2, 'h': 2}}}";
            File.WriteAllText(folder[$"{saved}/{saved}.json"], json.Replace('\'', '"').Replace("S", saved));
            using (var atlas = Atlas.Load(folder[$"{typed}/{typed}.json"], readImage: _ => new RgbaImage(2, 2)))
            {
                Assert.AreEqual(saved + ".png", atlas.Find(typed + ".png").Name);
                Assert.AreEqual(1, atlas.FindAll(typed + "*").Count);
                Assert.AreEqual(2, atlas.Extract(typed + ".png").Width);
                atlas.Add(new[] { new SpriteSource(typed + ".png", new RgbaImage(3, 3)) });
                Assert.AreEqual(saved + ".png", atlas.Sprites.Single().Name);
            }
        }
    }
}
