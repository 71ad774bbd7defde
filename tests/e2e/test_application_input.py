"""Scripted input, as each toolkit reports it."""

import pytest

from probes import build_probe, read_probe_log

pytestmark = pytest.mark.unsanitized  # the preloaded library is never built with sanitizers

TOOLKIT_LIBRARIES = {"glfw": ["glfw"], "sdl2": ["SDL2"], "glut": ["glut"],
                     "xinput2": ["X11", "Xi"]}
SCRIPT = [{"frame": 3, "key": "Left", "frames": 5},
          {"frame": 4, "move": [5, 6]},
          {"frame": 6, "click": [10, 20], "frames": 3},
          {"frame": 10, "scroll": 2},
          {"frame": 11, "scroll": -1},
          {"frame": 12, "text": "Hell?"}]
EVENTS = ["3 Left down", "3 polled down", "4 move 5 6", "6 move 10 20", "6 button down 10 20",
          "8 Left up", "8 polled up", "9 button up 10 20", "10 scroll up", "10 scroll up",
          "11 scroll down", *(f"12 text {ord(character)}" for character in "Hell?")]


def build_toolkit_probe(toolkit, directory):
    return build_probe(f"input/{toolkit}.c", directory, [*TOOLKIT_LIBRARIES[toolkit], "GL"])


@pytest.mark.parametrize("toolkit", TOOLKIT_LIBRARIES)
def test_events_arrive_at_their_frames(project, tmp_path, toolkit):
    events = read_probe_log(project, build_toolkit_probe(toolkit, tmp_path), input=SCRIPT)
    can_poll = toolkit != "glut"
    assert events == [event for event in EVENTS if can_poll or "polled" not in event]


@pytest.mark.parametrize("toolkit", ["glfw", "sdl2"])
def test_text_may_have_characters_that_the_keyboard_lacks(project, tmp_path, toolkit):
    text = "éÉ€абвгдежзийклмнопрстуфхцчшщ"
    events = read_probe_log(project, build_toolkit_probe(toolkit, tmp_path),
                            input=[{"frame": 5, "text": text}])
    assert events == [f"5 text {ord(character)}" for character in text]


@pytest.mark.parametrize("toolkit, first_frame", [("glfw", 1), ("sdl2", 0), ("glut", 0)])
def test_input_reaches_the_first_frame_that_the_program_draws(project, tmp_path, toolkit,
                                                              first_frame):
    events = read_probe_log(project, build_toolkit_probe(toolkit, tmp_path),
                            input=[{"frame": 0, "text": "a"}])
    assert events == [f"{first_frame} text {ord('a')}"]


def test_a_held_key_does_not_repeat(project, tmp_path):
    # The server's auto-repeat follows the real clock, and starts after 660 ms.
    events = read_probe_log(project, build_toolkit_probe("xinput2", tmp_path), frame=3000,
                            input=[{"frame": 1, "key": "Left", "frames": 2998}])
    assert events == ["1 Left down", "1 polled down", "2999 Left up", "2999 polled up"]


def test_an_event_thread_gets_virtual_timestamps_that_the_server_accepts(project, tmp_path):
    program = build_probe("input/xcb_thread.c", tmp_path, ["X11", "X11-xcb", "xcb", "GL"])
    events = read_probe_log(project, program, input=[{"frame": 6, "key": "a", "frames": 6},
                                                     {"frame": 18, "click": [1, 1]}])
    map_notify, expose, key_press, key_release, button_press = 19, 12, 2, 3, 4
    assert events == [f"0 type {map_notify}", f"0 type {expose}",
                      f"6 type {key_press} time 1000100", f"12 type {key_release} time 1000200",
                      f"18 type {button_press} time 1000300", "18 grab status 0"]


def test_an_unknown_keysym_is_an_input_error(project):
    cases = [{"name": "a", "input": [{"frame": 1, "key": "ArrowLeft"}]}]
    project.technique("probe", {"command": ["true"], "cases": cases}, {})
    result = project.run("check", status=2)
    assert "'ArrowLeft' is not an X keysym name" in result.stdout + result.stderr
