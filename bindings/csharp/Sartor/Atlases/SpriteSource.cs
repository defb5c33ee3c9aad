namespace Sartor
{
    /// <summary>An image to pack.</summary>
    public sealed class SpriteSource
    {
        /// <summary>The image is read when it is packed.</summary>
        public SpriteSource(string name, RgbaImage image)
        {
            Name = Require.NotNull(name, nameof(name));
            Image = Require.NotNull(image, nameof(image));
        }

        /// <summary>What the sprite will be called.</summary>
        public string Name { get; }

        /// <summary>Its whole canvas.</summary>
        public RgbaImage Image { get; }

        /// <summary>A sprite with borders stays an untrimmed, upright rectangle.</summary>
        public Borders Borders { get; set; }

        /// <summary>Where a label belongs, with y down. Along an axis whose size is 0, the borders tell.</summary>
        public PixelBox ContentMarks { get; set; }

        /// <summary>0,0 is the canvas's top left. Null: the centre, or that of the sprite it replaces.</summary>
        public Vec2? Pivot { get; set; }

        internal unsafe Native.sartor_source Lend(Scope scope) => new Native.sartor_source
        {
            name = scope.Text(Name),
            image = Image.Lend(scope),
            borders = Borders,
            content_marks = ContentMarks,
            pivot = Pivot ?? default(Vec2),
            has_pivot = Native.Bool(Pivot.HasValue),
        };
    }
}
