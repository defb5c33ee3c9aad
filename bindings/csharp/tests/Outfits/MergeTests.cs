using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Sartor.Tests
{
    public class MergeTests
    {
        private readonly Kit kit = new Kit();
        private readonly Character hero = new Character(Kit.Rig("Hero"));

        [TestCase(Conventions.Unity, 1)]
        [TestCase(Conventions.Unity, 2)]
        [TestCase(Conventions.Gltf, 3)]
        [TestCase(Conventions.ClockwiseFronts, 4)]
        [TestCase(Conventions.LeftHanded | Conventions.VUp, 5)]
        public void AnOutfitDrawsAsItsPartsDoInAnyPose(Conventions conventions, int seed)
        {
            var body = new Kit(seed).Garment("Body", "skin", "eyes");
            body.Last().Mesh.Submeshes[1].SeeThrough = true;
            var character = new Character(body, conventions);
            var parts = new[] { body, Coat(), Cape(), Helmet() };
            var outfit = character.Wear(parts);

            var pose = new Skinning(body, seed);
            Skinning.AssertAlike(parts.SelectMany(pose.DrawWorn), pose.Draw(outfit));
            Assert.AreEqual(
                new[] { "skin", "eyes", "cloth", null, "steel" }, outfit.Mesh.Submeshes.Select(s => s.Material));
            Assert.AreEqual(new[] { "Cape1", "Cape2" }, outfit.AddedBones.Select(bone => bone.Name));
            Assert.AreEqual(new[] { Kit.Spine, body.Count }, outfit.AddedBones.Select(bone => bone.Parent));
        }

        [TestCase(Conventions.Unity)]
        [TestCase(Conventions.Gltf)]
        public void APartFromAnotherExporterIsWornAsItWasModelled(Conventions conventions)
        {
            var coat = kit.Garment("Coat", "cloth");
            var character = new Character(kit.Garment("Body", "skin"), conventions);
            var pose = new Skinning(character.Rig, 5);
            var wanted = pose.DrawWorn(coat).ToList();

            // The same joints, in metres and on bones without rotations.
            var plain = coat.Take(Kit.Hand + 1).Select(node => new ModelNode(node.Name, node.Parent)).ToList();
            for (int bone = Kit.Hips; bone <= Kit.Hand; bone++)
            {
                var offset = Skinning.RestWorld(coat, bone).Translation -
                    Skinning.RestWorld(coat, coat[bone].Parent).Translation;
                plain[bone].Transform = Kit.Place(offset.X, offset.Y, offset.Z);
            }
            var mesh = coat.Last().Mesh;
            Kit.Bind(plain, "CoatMesh", mesh, NodeTransform.Identity, mesh.Bones);
            Skinning.AssertAlike(wanted, pose.Draw(character.Wear(plain)));
        }

        [TestCase(0.01f)]
        [TestCase(-0.01f)]
        public void AnAttachmentSitsAsAChildOfItsBoneWould(float scale)
        {
            var imported = Kit.Place(0, 0.1f, 0, -1.57f, scale: 2);
            var sword = new List<ModelNode>
            {
                new ModelNode("Sword") { Transform = imported, Mesh = kit.Soup(20, "steel") },
                new ModelNode("Gem", 0) { Transform = Kit.Place(0, 0.3f, 0), Mesh = kit.Soup(20, "glass") },
            };
            var offset = Kit.Place(0.001f, 0, 0, 0.5f, 0.2f, scale);
            var outfit = hero.Wear(hero.Fit(sword, new PartOptions { Mount = "hand_r", Offset = offset }));

            var pose = new Skinning(hero.Rig, 7);
            Skinning.AssertAlike(
                pose.DrawMounted(sword, Skinning.Of(offset) * pose.World("Hand.R")), pose.Draw(outfit));
            Assert.IsEmpty(outfit.AddedBones);
        }

        [Test]
        public void AnAttachmentMayHangOnABoneThatAPartBrings()
        {
            var cape = hero.Fit(Cape());
            var bell = new[] { new ModelNode("Bell") { Mesh = kit.Soup(9, "brass") } };
            var hung = hero.Fit(bell, new PartOptions { Name = "Bell", Mount = "Cape2", Bearers = new[] { cape } });
            var outfit = hero.Wear(cape, hung);

            var pose = new Skinning(hero.Rig, 3);
            var drawn = pose.Draw(outfit).Where(corner => Equals(corner.Material, "brass"));
            Skinning.AssertAlike(pose.DrawMounted(bell, pose.Worlds(outfit).Last()), drawn, 0.01f);
            Expect.Failure(Status.Argument, "must be merged with it", () => hero.Wear(hung));
        }

        [Test]
        public void AMeshBelowNoSharedBoneFollowsWhatTheRootsHangFrom()
        {
            var part = kit.Garment("Ghost", "sheet");
            part.Add(new ModelNode("Lamp", 0) { Transform = Kit.Place(1, 0, 0), Mesh = kit.Soup(9, "glass") });
            var outfit = hero.Wear(part);

            var pose = new Skinning(hero.Rig, 3);
            Skinning.AssertAlike(pose.DrawWorn(part), pose.Draw(outfit));
            Assert.AreEqual(-1, outfit.AddedBones.Single().Parent);
            Assert.AreEqual(-1, outfit.RootBone);
        }

        [Test]
        public void ABoneMayBeListedTwiceOrBeMissing()
        {
            var mesh = kit.Weigh(kit.Soup(30, "cloth"), 3);
            var part = Kit.Bind(Kit.Rig("Odd"), "Mesh", mesh, NodeTransform.Identity, Kit.Head, Kit.Hips, Kit.Head, -1);
            mesh.BindPoses[2].W.X += 0.003f;
            var character = new Character(part);
            foreach (var wearer in new[] { character, hero })
            {
                var outfit = wearer.Wear(part);
                var pose = new Skinning(wearer.Rig, 5);
                Skinning.AssertAlike(pose.DrawWorn(part), pose.Draw(outfit));
                Assert.IsEmpty(outfit.AddedBones);
            }
        }

        [Test]
        public void NodesMayComeBeforeTheirParentsAndMeshesBeforeBones()
        {
            var rig = new List<ModelNode>
            {
                new ModelNode("Hat", 2) { Mesh = kit.Soup(9, "felt") },
                new ModelNode("Head", 2) { Transform = Kit.Place(0, 1, 0) },
                new ModelNode("Root"),
            };
            var character = new Character(rig);
            var outfit = character.Wear(character.Fit(
                new[] { new ModelNode("Pin") { Mesh = kit.Soup(9, "tin") } }, new PartOptions { Mount = "Head" }));
            Assert.AreEqual(new[] { 1 }, outfit.Mesh.Bones);
        }

        [Test]
        public void BonesMatchLooselyOrByPairsUnlessNamesMustBeExact()
        {
            var part = Kit.Bind(Kit.Rig("Mixamo", prefix: "mixamorig:"), "Mesh", kit.Weigh(kit.Soup(30, "cloth"), 2),
                NodeTransform.Identity, Kit.Hips, Kit.Head);
            var bare = new Character(new List<ModelNode>
            {
                new ModelNode("Armature"), new ModelNode("Hips", 0), new ModelNode("Head", 1), new ModelNode("Hand", 1),
            });
            Assert.That(bare.Wear(part).Mesh.Bones, Is.EquivalentTo(new[] { 1, 2 }));

            var exact = new PartOptions { Name = "Shirt", ExactNames = true };
            Expect.Failure(Status.NotFound, "Shirt: it shares no bone", () => bare.Fit(part, exact));
            exact.BonePairs =
                new Dictionary<string, string> { ["mixamorig:Hips"] = "Hips", ["mixamorig:Head"] = "Hand" };
            Assert.That(bare.Wear(bare.Fit(part, exact)).Mesh.Bones, Is.EquivalentTo(new[] { 1, 3 }));
        }

        [Test]
        public void OnlyTheMeshesNamedAreWorn()
        {
            var outfit = hero.Wear(hero.Fit(Helmet(), new PartOptions { Meshes = new[] { "Visor" } }));
            Assert.AreEqual(30, outfit.Mesh.Submeshes.Single().Indices.Length);
            Expect.Failure(
                Status.NotFound, "Visor", () => hero.Fit(Helmet(), new PartOptions { Meshes = new[] { "Vizor" } }));
        }

        [Test]
        public void MaterialsJoinWhenTheyAreEqual()
        {
            object first = new object(), second = new object();
            var outfit = hero.Wear(kit.Garment("A", first, 7, second), kit.Garment("B", 7, first));
            Assert.AreEqual(new[] { first, 7, second }, outfit.Mesh.Submeshes.Select(submesh => submesh.Material));
            Assert.AreEqual(new[] { 60, 60, 30 }, outfit.Mesh.Submeshes.Select(submesh => submesh.Indices.Length));
        }

        [TestCase(0, 4)]
        [TestCase(2, 2)]
        public void InfluencesComeStrongestFirstAndAddUpToOne(int limit, int most)
        {
            var mesh = hero.Wear(hero.Fit(kit.Garment("Body", "skin"), new PartOptions { MaxInfluences = limit })).Mesh;
            Assert.AreEqual(most, mesh.InfluenceCounts.Max());
            int next = 0;
            foreach (byte count in mesh.InfluenceCounts)
            {
                var weights = mesh.Influences.Skip(next).Take(count).Select(influence => influence.Weight).ToArray();
                Assert.That(weights, Is.Ordered.Descending.And.All.GreaterThan(0f));
                Assert.AreEqual(1, weights.Sum(), 1e-5);
                next += count;
            }
            Assert.AreEqual(mesh.Influences.Length, next);
        }

        [TestCase(10f)]
        [TestCase(40f)]
        [TestCase(65f)]
        [TestCase(100f)]
        public void BlendShapesJoinByNameWhateverTheirFrames(float weight)
        {
            List<ModelNode> body = kit.Garment("Body", "skin", "eyes"), coat = Coat(), cape = Cape();
            body.Last().Mesh.BlendShapes.Add(kit.Shape("Fat", 40, 30, 100));
            body.Last().Mesh.BlendShapes.Add(kit.Shape("笑/顔 1", 40, 100));
            coat.Last().Mesh.BlendShapes.Add(kit.Shape("Fat", 40, 80));
            cape.Last().Mesh.BlendShapes.Add(kit.Shape("Fat", 40, 30, 100));
            body.Last().Mesh.BlendShapes[0].Weight = 25;
            var outfit = hero.Wear(body, coat, cape);

            var pose = new Skinning(hero.Rig, 2) { Shapes = { ["Fat"] = weight, ["笑/顔 1"] = 50 } };
            Skinning.AssertAlike(new[] { body, coat, cape }.SelectMany(pose.DrawWorn), pose.Draw(outfit));
            Assert.AreEqual(new[] { "Fat", "笑/顔 1" }, outfit.Mesh.BlendShapes.Select(shape => shape.Name));
            Assert.AreEqual(new[] { 25, 0 }, outfit.Mesh.BlendShapes.Select(shape => shape.Weight));
            Assert.AreEqual(new[] { 30, 80, 100 }, outfit.Mesh.BlendShapes[0].Frames.Select(frame => frame.Weight));
        }

        [Test]
        public void OnlyAttributesThatAPartHasComeBack()
        {
            var mesh = hero.Wear(kit.Garment("Body", "skin")).Mesh;
            Assert.IsNull(mesh.Colors);
            Assert.AreEqual(1, mesh.Uvs.Count(set => set != null));

            mesh = hero.Wear(Coat()).Mesh;
            Assert.AreEqual(new[] { 0, 2 }, Enumerable.Range(0, 8).Where(set => mesh.Uvs[set] != null));
            Assert.AreEqual(new[] { 3, 6, 7 }, Enumerable.Range(0, 8).Where(set => mesh.WideUvs[set] != null));
        }

        [Test]
        public void MissingTangentsAreMadeAsUnityHasThem()
        {
            var quad = new[] { new ModelNode("Quad") { Mesh = Kit.UnityQuad("plain") } };
            var character = new Character(new List<ModelNode> { new ModelNode("Root") });
            var mount = new PartOptions { Mount = "Root" };
            var bumpy = new[] { new ModelNode("Bumpy") { Mesh = kit.Soup(9, "bumpy") } };
            var mesh = character.Wear(character.Fit(quad, mount), character.Fit(bumpy, mount)).Mesh;
            // Normal x tangent is -y, and the picture's top is +y.
            foreach (int vertex in mesh.Submeshes[0].Indices)
                Assert.AreEqual(new Vec4(1, 0, 0, -1), mesh.Tangents[vertex]);
        }

        [TestCase(Conventions.Unity, -1)]
        [TestCase(Conventions.Gltf, -1)]
        [TestCase(Conventions.ClockwiseFronts, 1)]
        [TestCase(Conventions.LeftHanded, 1)]
        public void MissingNormalsPointOutOfTheFront(Conventions conventions, int z)
        {
            // With x to the right and y up, the quad's corners run clockwise.
            var quad = Kit.UnityQuad("plain");
            quad.Normals = null;
            var character = new Character(new List<ModelNode> { new ModelNode("Root") }, conventions);
            var nodes = new[] { quad, kit.Soup(9, "smooth") }.Select(each => new ModelNode("Prop") { Mesh = each });
            var mesh = character.Wear(character.Fit(nodes, new PartOptions { Mount = "Root" })).Mesh;
            foreach (int vertex in mesh.Submeshes[0].Indices)
                Assert.AreEqual(z, mesh.Normals[vertex].Z);
        }

        [Test]
        public void IndicesGrowPast16Bits()
        {
            const int Count = 33000;
            var mesh = new MeshData { Positions = kit.Vectors(Count) };
            mesh.Submeshes.Add(new Submesh(Enumerable.Range(0, Count).ToArray()));
            var part = hero.Fit(new[] { new ModelNode("Big") { Mesh = mesh } }, new PartOptions { Mount = "Head" });
            Assert.IsFalse(hero.Wear(part).Mesh.Needs32BitIndices);

            var both = hero.Wear(part, part).Mesh;
            Assert.IsTrue(both.Needs32BitIndices);
            Assert.IsTrue(both.Submeshes.Single().Indices.SequenceEqual(Enumerable.Range(0, 2 * Count)));
        }

        [Test]
        public void TheRadiusHoldsEveryPoseWithLittleToSpare()
        {
            var body = kit.Garment("Body", "skin");
            body.Last().Mesh.BlendShapes.Add(new BlendShape("Huge", BlendShapeFrame.From(100, kit.Vectors(40, 3))));
            var outfit = hero.Wear(body, Cape());
            Assert.AreEqual(Kit.Hips, outfit.RootBone);
            float furthest = Enumerable.Range(1, 20).Max(seed =>
            {
                var pose = new Skinning(hero.Rig, seed) { Shapes = { ["Huge"] = 100 } };
                Matrix4x4.Invert(pose.World("Hips"), out var toRoot);
                return pose.Draw(outfit).Max(corner => Vector3.Transform(corner.Position, toRoot).Length());
            });
            Assert.That(outfit.Radius, Is.InRange(furthest, 1.6f * furthest));
        }

        [Test]
        public void NoPartsGiveAnEmptyMesh()
        {
            var outfit = hero.Wear(new Part[0]);
            Assert.AreEqual(0, outfit.Mesh.VertexCount);
            Assert.IsEmpty(outfit.Mesh.Submeshes);
            Assert.IsEmpty(outfit.Mesh.Bones);
        }

        // Bound in another pose, on a turned and scaled node, with every kind of attribute.
        private List<ModelNode> Coat()
        {
            var mesh = kit.Weigh(kit.Soup(40, "cloth", "skin", null), 3);
            mesh.Colors = kit.Fours(40, 0);
            mesh.Uvs[2] = kit.Uvs(40);
            foreach (int set in new[] { 3, 6, 7 })
                mesh.WideUvs[set] = kit.Fours(40, -5);
            mesh.Submeshes[2].DoubleSided = true;
            return Kit.Bind(Kit.Rig("Coat", 0.3f), "CoatMesh", mesh, Kit.Place(0, 1, 0, -1.57f, scale: 0.5f), Kit.Head,
                Kit.Spine, Kit.Hips);
        }

        private List<ModelNode> Cape()
        {
            var nodes = Kit.Rig("Cape");
            nodes.Add(new ModelNode("Cape1", Kit.Spine) { Transform = Kit.Place(0, 0.002f, -0.001f, 2) });
            nodes.Add(new ModelNode("Cape2", nodes.Count - 1) { Transform = Kit.Place(0, 0.003f, 0) });
            var mesh = kit.Weigh(kit.Soup(40, "cloth"), 5);
            mesh.Uvs[3] = kit.Uvs(40);
            return Kit.Bind(nodes, "CapeMesh", mesh, NodeTransform.Identity, 7, 6, Kit.Spine, Kit.Head, Kit.Hand);
        }

        // Rigid meshes under a bone, one of them mirrored and below the other.
        private List<ModelNode> Helmet()
        {
            var nodes = Kit.Rig("Knight");
            NodeTransform onHead = Kit.Place(0, 0.001f, 0, 1, scale: 0.01f), flipped = Kit.Place(0, 0, 0.1f, scale: -1);
            nodes.Add(new ModelNode("Helmet", Kit.Head) { Transform = onHead, Mesh = kit.Soup(20, "steel") });
            nodes.Add(new ModelNode("Visor", nodes.Count - 1) { Transform = flipped, Mesh = kit.Soup(20, "steel") });
            return nodes;
        }
    }
}
