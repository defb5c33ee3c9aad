# Loads the pages, then the resources, that paths.json lists, and describes the latter in sprites.json
# and clips.json.
extends SceneTree


# Godot itself maps each point of the sprite through the margin and the region to the page.
func opaque_rows(texture):
	var sprite = Sprite.new()
	sprite.texture = texture
	sprite.centered = false
	var rows = []
	for y in texture.get_height():
		var row = []
		for x in texture.get_width():
			row.append(sprite.is_pixel_opaque(Vector2(x, y)))
		rows.append(row)
	sprite.free()
	return rows


func describe(texture):
	var facts = {"image": texture.atlas.resource_path, "opaque": opaque_rows(texture)}
	for key in ["region", "margin"]:
		var box = texture.get(key)
		facts[key] = [box.position.x, box.position.y, box.size.x, box.size.y]
	if texture.has_meta("pivot"):
		facts["pivot"] = [texture.get_meta("pivot").x, texture.get_meta("pivot").y]
		facts["borders"] = texture.get_meta("borders")
	if texture.has_meta("extras"):
		facts["extras"] = parse_json(texture.get_meta("extras"))
	return facts


func describe_clips(frames):
	var clips = {}
	for name in frames.get_animation_names():
		var shown = []
		for i in frames.get_frame_count(name):
			shown.append(frames.get_frame(name, i).resource_name)
		var speed = frames.get_animation_speed(name)
		clips[name] = {"frames": shown, "speed": speed, "loop": frames.get_animation_loop(name)}
	return clips


func store(path, facts):
	var file = File.new()
	file.open(path, File.WRITE)
	file.store_string(to_json(facts))
	file.close()


# Without the editor's import step, the server would load a stand-in for each PNG.
func load_page(path):
	var image = Image.new()
	image.load(path)
	var texture = ImageTexture.new()
	texture.create_from_image(image)
	texture.take_over_path(path)
	return texture


func _init():
	var file = File.new()
	file.open("res://paths.json", File.READ)
	var paths = parse_json(file.get_as_text())
	var sprites = {}
	var pages = []
	for path in paths:
		if path.ends_with(".png"):
			pages.append(load_page(path))
		elif load(path) is SpriteFrames:
			store("res://clips.json", describe_clips(load(path)))
		else:
			var texture = load(path)
			sprites[texture.resource_name] = describe(texture)
	store("res://sprites.json", sprites)
	quit()
