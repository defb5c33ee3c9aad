using System;
using System.Runtime.InteropServices;

namespace Sartor
{
    internal static unsafe partial class Native
    {
        public struct sartor_names
        {
            public byte** names;
            public uint count;
        }

        public struct sartor_tinting
        {
            public byte* color;
            public Rgba key;
            public byte @fixed;
            public sartor_names materials;
        }

        public struct sartor_layer
        {
            public byte* file, depth;
            public sartor_tinting tinting;
            public sartor_names meshes, mounts;
            public NodeTransform* mount_transform;
        }

        public struct sartor_item
        {
            public byte* name, slot;
            public sartor_layer* layers;
            public uint layer_count;
            public sartor_tinting tinting;
            public sartor_names tags, required_tags, excluded_tags, hidden_slots, hidden_meshes, hidden_bones;
            public byte hides_only_named;
            public byte* thumbnail;
        }

        public struct sartor_slot
        {
            public byte* name;
            public sartor_names defaults;
            public sartor_tinting tinting;
            public byte optional, multiple;
            public sartor_names mounts;
        }

        public struct sartor_named_color
        {
            public byte* name;
            public Rgba* palette;
            public uint palette_count;
            public Rgba default_tint;
            public sartor_names materials;
        }

        public struct sartor_wardrobe_desc
        {
            public uint struct_size, slot_stride, item_stride, layer_stride, color_stride;
            public uint slot_count, item_count, color_count;
            public sartor_slot* slots;
            public sartor_item* items;
            public sartor_named_color* colors;
            public sartor_names order;
            public sartor_layer* skeleton;
            public sartor_names aliases;
        }

        public struct sartor_look_opts
        {
            public uint struct_size;
            public byte random, repair;
            public ulong seed;
        }

        public struct sartor_worn_layer
        {
            public sartor_item* item;
            public sartor_layer* layer;
            public Rgba tint, key;
            public sartor_names mounts;
        }

        public struct sartor_look_morph
        {
            public byte* name;
            public float weight;
        }

        public struct sartor_look_material
        {
            public byte* name;
            public Rgba tint;
        }

        public struct sartor_look_paint
        {
            public sartor_item* item;
            public byte* material, strokes;
        }

        public struct sartor_layer_image
        {
            public sartor_image image;
            public int x, y;
        }

        public struct sartor_doll_opts
        {
            public uint struct_size;
            public byte* prefix;
            public Placement* rect;
            public sartor_draw_opts* draw;
            public byte pick_by_mesh, pick_threshold;
        }

        public struct sartor_doll_mesh
        {
            public Vec2* positions, uvs;
            public Rgba* colors;
            public int* indices;
            public uint vertex_count, index_count, page;
        }

        public struct sartor_doll_batch
        {
            public uint mesh, first_index, index_count;
            public Rgba tint, key;
        }

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_wardrobe_create(
            sartor_host* host, sartor_wardrobe_desc* desc, out IntPtr wardrobe, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void sartor_wardrobe_destroy(IntPtr wardrobe);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_wardrobe_desc* sartor_wardrobe_describe(Handle wardrobe);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_layer* sartor_item_layer_at(sartor_item* item, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_create(
            sartor_host* host, Handle wardrobe, out IntPtr look, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void sartor_look_destroy(IntPtr look);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_wear(Handle look, byte* slot, byte* item, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_take_off(Handle look, byte* slot, byte* item, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_set_tint(Handle look, byte* name, Rgba tint, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_complete(Handle look, sartor_look_opts* opts, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_item* sartor_look_item_at(Handle look, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_item* sartor_look_find(Handle look, byte* slot);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Rgba sartor_look_tint(Handle look, byte* name);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_worn_layer* sartor_look_layer_at(Handle look, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Rgba sartor_look_material_tint(Handle look, uint index, byte* material);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_set_morph(
            Handle look, byte* name, float weight, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_look_morph* sartor_look_morph_at(Handle look, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_set_material_tint(
            Handle look, byte* name, Rgba tint, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_look_material* sartor_look_material_at(Handle look, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_set_paint(
            Handle look, byte* slot, byte* item, byte* material, byte* strokes, out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_look_paint* sartor_look_paint_at(Handle look, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_look_stack(
            Handle look, sartor_layer_image* images, UIntPtr count, UIntPtr stride, sartor_image* canvas,
            out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status sartor_doll_create(
            sartor_host* host, Handle look, Handle atlas, sartor_doll_opts* opts, out IntPtr doll,
            out sartor_error error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void sartor_doll_destroy(IntPtr doll);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Placement sartor_doll_rect(Handle doll);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_doll_mesh* sartor_doll_mesh_at(Handle doll, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_doll_batch* sartor_doll_batch_at(Handle doll, uint index);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern sartor_worn_layer* sartor_doll_pick(Handle doll, Vec2 point);
    }
}
