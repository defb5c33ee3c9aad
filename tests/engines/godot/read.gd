# Loads the pages, then the resources, that paths.json lists, and describes the latter in sprites.json.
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
	return facts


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
		else:
			var texture = load(path)
			sprites[texture.resource_name] = describe(texture)
	file.open("res://sprites.json", File.WRITE)
	file.store_string(to_json(sprites))
	file.close()
	quit()
