using System;
using System.Runtime.InteropServices;

namespace Sartor
{
    internal static unsafe partial class Native
    {
        public struct sartor_sprite_vertex
        {
            public float x, y, u, v;
        }

        public struct sartor_sprite
        {
            public uint struct_size, page;
            public byte* name;
            public sartor_sprite_vertex* vertices;
            public uint* indices;
            public uint vertex_count, index_count, page_width, page_height, source_width, source_height;
            public PixelBox trim;
            public int page_x, page_y;
            public Vec2 pivot;
            public Borders borders;
            public Vec2 exact_size;
            public float pixel_size;
            public byte has_pivot, rotated, tight, added;
            public PixelBox content_marks;
            public byte nine_patch;
        }

        public struct sartor_draw_opts
        {
            public uint struct_size;
            public DrawMode mode;
            public AspectMode aspect;
            public Rgba color;
            public float scale, snap;
            public FillDirection fill;
            public float fill_amount;
            public Vec2 fill_center;
            public float fill_start, fill_sweep;
            public byte flip_x, flip_y, y_up, v_up, hollow;
        }

        public struct sartor_draw_buffers
        {
            public Vec2* positions, uvs;
            public Rgba* colors;
            public int* indices;
            public uint position_stride, uv_stride, color_stride;
            public uint vertex_capacity, index_capacity, vertex_count, index_count;
        }

        public struct sartor_hit_mask
        {
            public ulong* words;
            public PixelBox box;
            public uint row_words;
        }

        public struct sartor_outline
        {
            public Vec2* points;
            public uint* starts;
            public uint polygon_count;
        }

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Vec2 sartor_sprite_native_size(sartor_sprite* sprite);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Borders sartor_sprite_content_borders(sartor_sprite* sprite);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_sprite_draw(
            sartor_sprite* sprite, Placement* rect, sartor_draw_opts* opts, sartor_draw_buffers* buffers,
            out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_sprite_measure(
            sartor_sprite* sprite, Placement* rect, sartor_draw_opts* opts, out uint vertexCount, out uint indexCount,
            out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern byte sartor_sprite_hit_rect(
            sartor_sprite* sprite, Placement* rect, sartor_draw_opts* opts, Vec2 point, out Vec2 source);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern byte sartor_sprite_hit_mesh(
            sartor_sprite* sprite, Placement* rect, sartor_draw_opts* opts, Vec2 point);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern byte sartor_sprite_hit_mask(
            sartor_sprite* sprite, Placement* rect, sartor_draw_opts* opts, Vec2 point, sartor_hit_mask* mask);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_hit_mask_create(
            sartor_host* host, sartor_sprite* sprite, sartor_image* page, byte threshold, sartor_hit_mask* mask,
            out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void sartor_hit_mask_destroy(sartor_host* host, sartor_hit_mask* mask);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_outline_create(
            sartor_host* host, sartor_sprite* sprite, Placement* rect, sartor_draw_opts* opts,
            sartor_outline* outline, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void sartor_outline_destroy(sartor_host* host, sartor_outline* outline);
    }
}
