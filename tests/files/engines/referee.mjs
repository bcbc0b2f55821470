// The bounds' referee: PhysX's and Jolt's own character controllers. referee_cli.mjs runs it.
// Can a real character controller get from start to goal by running straight and jumping once?
// Metres, seconds, degrees, Y-up. Positions are [x, y, z] of the FEET. Triangles wind
// counter-clockwise seen from outside (as in glTF). The character is at full speed from tick 0.
const rad = (deg) => (deg * Math.PI) / 180;

// Each loader returns (triangles, character, options) => { reset, move, free }.
// move(dx, dy, dz, dt, onGround) returns { x, y, z, grounded, ceiling }.
const loaders = {
  async physx() {
    const P = await globalThis.loadPhysX();
    const scale = new P.PxTolerancesScale(), cooking = new P.PxCookingParams(scale);
    const foundation = P.CreateFoundation(P.PHYSICS_VERSION, new P.PxDefaultAllocator(), new P.PxDefaultErrorCallback());
    const physics = P.CreatePhysics(P.PHYSICS_VERSION, foundation, scale);
    const sceneDesc = new P.PxSceneDesc(scale);
    sceneDesc.cpuDispatcher = P.DefaultCpuDispatcherCreate(0);
    sceneDesc.filterShader = P.DefaultFilterShader();
    const scene = physics.createScene(sceneDesc), manager = P.CreateControllerManager(scene);
    const material = physics.createMaterial(0.5, 0.5, 0), filters = new P.PxControllerFilters();
    const origin = new P.PxTransform(P.PxIDENTITYEnum.PxIdentity);
    const v = new P.PxVec3(0, 0, 0), at = new P.PxExtendedVec3(0, 0, 0);
    const { eCOLLISION_DOWN, eCOLLISION_UP } = P.PxControllerCollisionFlagEnum;
    return (tris, c, o) => {
      const points = new P.PxArray_PxVec3(), index = new P.PxArray_PxU32(), md = new P.PxTriangleMeshDesc();
      for (let i = 0; i < tris.length; i += 3) {
        v.x = tris[i]; v.y = tris[i + 1]; v.z = tris[i + 2];
        points.pushBack(v); index.pushBack(i / 3);
      }
      Object.assign(md.points, { count: tris.length / 3, stride: 12, data: points.begin() });
      Object.assign(md.triangles, { count: tris.length / 9, stride: 12, data: index.begin() });
      const mesh = P.CreateTriangleMesh(cooking, md), geometry = new P.PxTriangleMeshGeometry(mesh);
      const actor = P.CreateStatic(physics, origin, geometry, material, origin);
      scene.addActor(actor);
      const desc = Object.assign(new P.PxCapsuleControllerDesc(), {
        radius: c.radius, height: c.height - 2 * c.radius, stepOffset: c.stepHeight, material,
        slopeLimit: Math.cos(rad(c.maxSlope)), contactOffset: o.skin,
        climbingMode: P.PxCapsuleClimbingModeEnum[o.physxClimbing],
        nonWalkableMode: P.PxControllerNonWalkableModeEnum[o.physxNonWalkable],
      });
      if (!desc.isValid()) throw new Error('PhysX rejects this character');
      const cct = manager.createController(desc);
      return {
        reset([x, y, z]) { at.x = x; at.y = y; at.z = z; cct.setFootPosition(at); cct.invalidateCache(); },
        move(dx, dy, dz, dt, onGround) {
          cct.setStepOffset(onGround || o.airStep ? c.stepHeight : 0);
          v.x = dx; v.y = onGround ? -2 * c.scale * dt : dy; v.z = dz; // no floor snap in PhysX: push down at 2 m/s
          const flags = cct.move(v, 1e-5, dt, filters), p = cct.getFootPosition();
          return { x: p.x, y: p.y, z: p.z, grounded: flags.isSet(eCOLLISION_DOWN), ceiling: flags.isSet(eCOLLISION_UP) };
        },
        free() { [cct, actor, mesh].forEach((x) => x.release()); [points, index, md, geometry, desc].forEach((x) => P.destroy(x)); },
      };
    };
  },

  async jolt() {
    const J = await globalThis.loadJolt();
    const pairs = new J.ObjectLayerPairFilterTable(1), layers = new J.BroadPhaseLayerInterfaceTable(1, 1);
    pairs.EnableCollision(0, 0);
    layers.MapObjectToBroadPhaseLayer(0, new J.BroadPhaseLayer(0));
    const jolt = new J.JoltInterface(Object.assign(new J.JoltSettings(), {
      mObjectLayerPairFilter: pairs, mBroadPhaseLayerInterface: layers,
      mObjectVsBroadPhaseLayerFilter: new J.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1),
    }));
    const system = jolt.GetPhysicsSystem(), bodies = system.GetBodyInterface();
    const filters = [new J.DefaultBroadPhaseLayerFilter(jolt.GetObjectVsBroadPhaseLayerFilter(), 0),
      new J.DefaultObjectLayerFilter(pairs, 0), new J.BodyFilter(), new J.ShapeFilter(), jolt.GetTempAllocator()];
    const v = new J.Vec3(0, 0, 0), at = new J.RVec3(0, 0, 0), down = new J.Vec3(0, -9.81, 0), upright = new J.Quat(0, 0, 0, 1);
    return (tris, c, o) => {
      const list = new J.TriangleList();
      list.resize(tris.length / 9);
      for (let i = 0; i < tris.length; i += 3)
        Object.assign(list.at(Math.floor(i / 9)).get_mV((i / 3) % 3), { x: tris[i], y: tris[i + 1], z: tris[i + 2] });
      const mesh = new J.MeshShapeSettings(list);
      at.Set(0, 0, 0);
      const bodyDesc = new J.BodyCreationSettings(mesh.Create().Get(), at, upright, J.EMotionType_Static, 0);
      const body = bodies.CreateBody(bodyDesc);
      bodies.AddBody(body.GetID(), J.EActivation_DontActivate);
      v.Set(0, 1, 0);
      const support = new J.Plane(v, -c.radius); // only the lower hemisphere can stand on things
      const desc = Object.assign(new J.CharacterVirtualSettings(), {
        mShape: new J.CapsuleShape(c.height / 2 - c.radius, c.radius), mMaxSlopeAngle: rad(c.maxSlope),
        mCharacterPadding: o.skin, mSupportingVolume: support,
      });
      desc.mShapeOffset.Set(0, c.height / 2, 0);
      const cv = new J.CharacterVirtual(desc, at, upright, system), update = new J.ExtendedUpdateSettings();
      // The default, 0.15, is too short for a wide capsule to find the tread; much more finds the next step's edge.
      update.mWalkStairsStepForwardTest = Math.max(0.15 * c.scale, c.radius * (1 - Math.sin(rad(c.maxSlope))) + 2 * o.skin);
      return {
        reset([x, y, z]) { at.Set(x, y, z); cv.SetPosition(at); cv.RefreshContacts(...filters); },
        move(dx, dy, dz, dt, onGround) {
          update.mStickToFloorStepDown.Set(0, onGround ? -c.stepHeight : 0, 0);
          update.mWalkStairsStepUp.Set(0, onGround || o.airStep ? c.stepHeight : 0, 0);
          v.Set(dx / dt, onGround ? 0 : dy / dt, dz / dt); // pushing down while grounded defeats the stair walk
          cv.SetLinearVelocity(v);
          cv.ExtendedUpdate(dt, down, update, ...filters);
          let ceiling = false;
          for (let hits = cv.GetActiveContacts(), i = 0; dy > 0 && i < hits.size(); i++)
            ceiling ||= hits.at(i).mHadCollision && hits.at(i).mContactNormal.GetY() < -0.5;
          const p = cv.GetPosition();
          return { x: p.GetX(), y: p.GetY(), z: p.GetZ(), grounded: cv.GetGroundState() === J.EGroundState_OnGround, ceiling };
        },
        free() {
          bodies.RemoveBody(body.GetID()); bodies.DestroyBody(body.GetID());
          [cv, update, desc, support, bodyDesc, mesh, list].forEach((x) => J.destroy(x));
        },
      };
    };
  },
};

const DEFAULTS = {
  hz: 60,
  phases: 4, // start offsets tried, as fractions of one tick's travel (backwards from start)
  skin: 0.02, // contact offset outside the capsule
  airStep: true, // false switches the step offset off while airborne
  integrator: 'exact', // or 'gravity-first' / 'move-first' (the two Euler orders)
  exhaustive: false, // true counts every winning timing instead of stopping at the first
  physxClimbing: 'eCONSTRAINED',
  physxNonWalkable: 'ePREVENT_CLIMBING',
};
const loaded = {};

// One run, pressing jump on `jumpTick` (-1: never). Also reports the ticks on which a jump was allowed.
function attempt(body, c, o, start, goal, speed, phase, jumpTick) {
  const dt = 1 / o.hz, gUp = (2 * c.jumpHeight) / c.timeToApex ** 2, gDown = gUp * c.fallGravityMultiplier;
  const length = Math.hypot(goal[0] - start[0], goal[2] - start[2]);
  const ux = (goal[0] - start[0]) / length, uz = (goal[2] - start[2]) / length, back = phase * speed * dt;
  const lost = Math.min(start[1], goal[1]) - c.height, maxTicks = ((3 * length) / speed + 5) * o.hz;
  body.reset([start[0] - ux * back, start[1] + 0.005 * c.scale, start[2] - uz * back]);
  let s = body.move(0, -0.05 * c.scale - o.skin, 0, dt, false);
  if (!s.grounded) throw new Error(`start ${start} is not on walkable ground`);
  let vy = 0, airTicks = 0, jumped = false, best = -Infinity, stalled = 0;
  const jumpable = [];
  for (let tick = 0; tick < maxTicks && s.y > lost; tick++) {
    const along = (s.x - start[0]) * ux + (s.z - start[2]) * uz;
    let onGround = s.grounded && vy <= 0;
    if (onGround && Math.hypot(s.x - goal[0], s.z - goal[2]) < 0.1 * c.scale && Math.abs(s.y - goal[1]) < 0.1 * c.scale) return { ok: true, jumpable };
    if (along > best + 1e-3 * c.scale) { best = along; stalled = 0; } else if (vy <= 0 && tick > jumpTick && ++stalled > o.hz * (onGround ? 0.5 : 2)) break;
    if (onGround) { vy = 0; airTicks = 0; } else airTicks++;
    if (!jumped && airTicks * dt <= c.coyoteTime + 1e-9) {
      if (stalled < 3) jumpable.push(tick); // waiting longer against a wall changes nothing
    }
    if (tick === jumpTick) { vy = gUp * c.timeToApex; jumped = true; onGround = false; }
    const rising = Math.min(dt, Math.max(0, vy / gUp)), falling = dt - rising, mid = vy - gUp * rising;
    const next = Math.max(-c.terminalFallSpeed, mid - gDown * falling);
    const dy = o.integrator === 'gravity-first' ? next * dt : o.integrator === 'move-first' ? vy * dt
      : ((vy + mid) / 2) * rising + ((mid + next) / 2) * falling;
    const step = Math.min(speed * dt, length - along); // the player stops once over the goal
    s = body.move(ux * step, dy, uz * step, dt, onGround);
    vy = s.ceiling ? Math.min(next, 0) : next;
  }
  return { ok: false, jumpable };
}

/**
 * character: { height, radius, stepHeight, maxSlope, jumpHeight, timeToApex,
 *              fallGravityMultiplier = 1, coyoteTime = 0, terminalFallSpeed = Infinity }
 * Any key of DEFAULTS may be passed too. Resolves to { reachable, wins }, where wins[i] lists the
 * jump ticks that worked for start phase i (-1 means no jump was needed).
 */
export async function search({ engine, triangles, character, start, goal, speed, jump = true, ...options }) {
  const o = { ...DEFAULTS, ...options };
  const c = { fallGravityMultiplier: 1, coyoteTime: 0, terminalFallSpeed: Infinity, ...character };
  c.scale = Math.min(1, c.height); // this script's own tolerances shrink with a body under a metre
  const body = (await (loaded[engine] ??= loaders[engine]()))(triangles, c, o);
  try {
    const wins = [];
    for (let i = 0; i < o.phases; i++) {
      const run = (tick) => attempt(body, c, o, start, goal, speed, i / o.phases, tick);
      const walk = run(-1), won = walk.ok ? [-1] : [];
      wins.push(won);
      for (const tick of jump ? walk.jumpable.reverse() : []) {
        if (won.length && !o.exhaustive) break;
        if (run(tick).ok) won.push(tick);
      }
      if (won.length && !o.exhaustive) break;
    }
    return { reachable: wins.some((w) => w.length > 0), wins };
  } finally {
    body.free();
  }
}
