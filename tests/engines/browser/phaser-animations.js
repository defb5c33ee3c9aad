import * as Phaser from "phaser";

function originAfterChangeOfFrame(scene, key) {
  const image = scene.add.image(0, 0, key, "0").setOrigin(0, 1).setFrame("2");
  return [image.originX, image.originY];
}

// Loads STEM.json as Aseprite's, and the export of it in `folder`.
export function run([stem, folder]) {
  return new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.aseprite("sheet", `${stem}.png`, `${stem}.json`);
        this.load.multiatlas("export", `${folder}${stem}.json`, folder);
      },
      create() {
        const timed = (frame) => [frame.textureFrame, frame.duration];
        const clips = this.anims.createFromAseprite("sheet");
        resolve({
          clips: Object.fromEntries(clips.map((clip) => [clip.key, clip.frames.map(timed)])),
          origins: ["sheet", "export"].map((key) => originAfterChangeOfFrame(this, key)),
        });
        this.game.destroy(true);
      },
    };
    new Phaser.Game({ type: Phaser.CANVAS, width: 8, height: 8, audio: { noAudio: true }, scene });
  });
}
