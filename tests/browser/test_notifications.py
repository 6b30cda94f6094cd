"""Turning notifications on, and the service worker that shows them.

Chromium can subscribe only at its maker's service, so the page's PushManager is replaced. What the stand-in
service decrypts is handed to the real service worker through the DevTools protocol.
"""

import json

import pytest
from playwright.sync_api import expect

from nights.pairing import pair_by_hand
from push.keys import derive_public_key
from push.models import Subscription
from push.sending import send_owed_pushes
from tests.club import PASSWORD
from tests.push.conftest import certificate, service  # noqa: F401
from tests.push.stand_in import encode
from tests.services import eventually

PUSH_MANAGER = """
const describe = ({ json, key }) => ({
  endpoint: json.endpoint,
  options: { applicationServerKey: Uint8Array.from(key).buffer },
  toJSON: () => json,
  unsubscribe: async () => localStorage.removeItem("browser's subscription"),
});
PushManager.prototype.getSubscription = async () => {
  const stored = JSON.parse(localStorage.getItem("browser's subscription"));
  return stored && describe(stored);
};
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  const made = { json: await makeSubscription([...applicationServerKey]), key: [...applicationServerKey] };
  localStorage.setItem("browser's subscription", JSON.stringify(made));
  return describe(made);
};
"""
AN_IPHONE = "delete window.PushManager; Object.defineProperty(navigator, 'standalone', { value: false });"
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map((each) => [each.title, each.body])"""
# Listing notifications can make Chromium forget one that it is still showing, so a test waits first.
RECORD_SHOWING = """() => {
  const show = registration.showNotification.bind(registration);
  registration.showNotification = (...parts) => show(...parts).then(() => (self.hasShown = true));
}"""
CHANGE_STORED = """({ name, ...changes }) =>
    localStorage.setItem(name, JSON.stringify({ ...JSON.parse(localStorage.getItem(name)), ...changes }))"""
# Only a person's tap may open a window, so the address is recorded instead.
TAP = """async () => {
  const [notification] = await registration.getNotifications();
  const opened = new Promise((resolve) => (clients.openWindow = async (address) => resolve(address)));
  const tap = new NotificationEvent("notificationclick", { notification });
  tap.waitUntil = () => {};
  dispatchEvent(tap);
  return opened;
}"""
TAP_WITH_WINDOWS_OPEN = """async (path) => {
  const done = [];
  clients.openWindow = async (address) => done.push(["open", new URL(address).pathname]);
  WindowClient.prototype.focus = async function () {
    done.push(["focus", new URL(this.url).pathname]);
  };
  await registration.showNotification("A title", { data: { path } });
  const [notification] = await registration.getNotifications();
  const tap = new NotificationEvent("notificationclick", { notification });
  await new Promise((resolve) => dispatchEvent(Object.assign(tap, { waitUntil: resolve })));
  return done;
}"""
# Returns the key that the service worker subscribed with, or null if it did not.
REPLACE_SUBSCRIPTION = """async (json) => {
  let key = null;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    key = applicationServerKey;
    return { toJSON: () => json };
  };
  const change = new ExtendableEvent("pushsubscriptionchange");
  await new Promise((resolve) => dispatchEvent(Object.assign(change, { waitUntil: resolve })));
  return key;
}"""
RECORD_UNSUBSCRIBING = """() => {
  self.hasUnsubscribed = false;
  PushManager.prototype.getSubscription = async () => ({ unsubscribe: () => (self.hasUnsubscribed = true) });
}"""


@pytest.fixture
def push_phone(phone, service):  # noqa: F811
    """Return a function that makes a phone whose subscriptions, its `devices`, are at the stand-in."""

    def push_phone(player):
        new = phone(player, permissions=["notifications"])
        new.devices = []

        def make_subscription(key):
            new.devices.append(service.add_device(encode(bytes(key))))
            return new.devices[-1].as_json()

        new.context.expose_function("makeSubscription", make_subscription)
        new.context.add_init_script(PUSH_MANAGER)
        return new

    return push_phone


def is_subscribed(phone, number):
    """Return whether the server has the phone's nth subscription, and no other."""
    phone.page.evaluate("0")
    stored = [each.endpoint for each in Subscription.objects.all()]
    return len(phone.devices) == number and stored == [phone.devices[-1].endpoint]


def test_a_board_is_shown_by_the_service_worker_and_a_tap_opens_the_lobby(
    evening, club, push_phone, live_server
):
    night, ana = club.night(club.ben), push_phone(club.ana)
    ana.open(night.get_absolute_url())
    expect(ana.page.locator("#push")).to_be_hidden()
    ana.tap("Check in").check().tap("Notify me", stays=True)
    expect(ana.page.get_by_text("Notifications are on for this device.")).to_be_visible()
    ana.open("/notices/")
    pair_by_hand(actor=club.olga, night=night, first=club.ana, second=club.ben)
    send_owed_pushes()

    tools, registrations = ana.context.new_cdp_session(ana.page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"])
    )
    tools.send("ServiceWorker.enable")
    eventually(lambda: ana.page.evaluate("1") and registrations)
    [message] = ana.devices[0].messages
    where = {"origin": live_server.url, "registrationId": registrations[0]["registrationId"]}
    worker = ana.context.service_workers[0]
    worker.evaluate(RECORD_SHOWING)
    tools.send("ServiceWorker.deliverPushMessage", {**where, "data": json.dumps(message)})
    eventually(lambda: worker.evaluate("self.hasShown"))
    assert ana.page.evaluate(SHOWN) == [["Board 1 is ready", "Against Ben · Rooks"]]

    ana.open(worker.evaluate(TAP)).sees("Board 1").sees("against Ben")
    eventually(lambda: not ana.page.evaluate(SHOWN))
    expect(ana.page.locator("#push")).to_be_hidden()


def test_a_tap_reloads_the_window_that_shows_its_page_and_leaves_any_other_alone(club, push_phone):
    ana = push_phone(club.ana)
    # A page that is loading just as the service worker starts is never claimed by it.
    ana.page.evaluate("navigator.serviceWorker.ready")
    assert ana.open("/notices/").page.evaluate("Boolean(navigator.serviceWorker.controller)")
    worker = ana.context.service_workers[0]
    club.add(club.ben, club.ana)

    assert worker.evaluate(TAP_WITH_WINDOWS_OPEN, "/inbox/") == [["open", "/inbox/"]]
    expect(ana.page.get_by_text("A game waits for you")).to_have_count(0)
    assert worker.evaluate(TAP_WITH_WINDOWS_OPEN, "/notices/") == [["focus", "/notices/"]]
    ana.sees("A game waits for you")


def test_the_service_worker_renews_a_replaced_subscription_for_the_one_who_turned_it_on(
    club,
    push_phone,
    service,  # noqa: F811
):
    ana = push_phone(club.ana).open("/settings/notifications/").tap("Notify me", stays=True)
    expect(ana.page.get_by_text("Notifications are on for this device.")).to_be_visible()
    worker, new = ana.context.service_workers[0], service.add_device(derive_public_key())

    assert worker.evaluate(REPLACE_SUBSCRIPTION, new.as_json()) == derive_public_key()
    club.add(club.ben, club.ana)
    send_owed_pushes()
    assert (ana.devices[0].titles, new.titles) == ([], ["A game waits for you to confirm it"])

    ana.open("/sign-out/").tap("Sign out").open("/sign-in/")
    ana.page.fill("[name=login]", club.ben.user.username)
    ana.page.fill("[name=password]", PASSWORD)
    ana.tap("Sign in").open("/settings/notifications/").sees("Notifications are off on this device.")
    worker.evaluate(REPLACE_SUBSCRIPTION, new.as_json())
    assert not Subscription.objects.exists()


def test_signing_out_gives_up_the_browsers_address(club, push_phone):
    ana = push_phone(club.ana).open("/settings/notifications/").tap("Notify me", stays=True)
    expect(ana.page.get_by_text("Notifications are on for this device.")).to_be_visible()
    worker = ana.context.service_workers[0]
    worker.evaluate(RECORD_UNSUBSCRIBING)

    ana.open("/sign-out/")
    assert not worker.evaluate("self.hasUnsubscribed")
    ana.tap("Sign out")
    eventually(lambda: worker.evaluate("self.hasUnsubscribed"), 10)
    assert worker.evaluate(REPLACE_SUBSCRIPTION, ana.devices[0].as_json()) is None


def test_settings_turn_notifications_on_test_them_and_turn_them_off(club, push_phone):
    ana = push_phone(club.ana).open("/settings/").tap("Notifications", "link")
    ana.check().tap("Notify me", stays=True).tap("Send a test", stays=True)
    expect(ana.page.get_by_text("A test is on its way.")).to_be_visible()
    send_owed_pushes()
    assert ana.devices[0].titles == ["Notifications work on this device"]

    ana.check().tap("Turn off", stays=True)
    expect(ana.page.get_by_text("Notifications are off on this device.")).to_be_visible()
    assert ana.context.service_workers[0].evaluate(REPLACE_SUBSCRIPTION, ana.devices[0].as_json()) is None
    assert not Subscription.objects.exists()


def test_a_browser_subscribes_again_if_the_key_is_another_or_its_address_is_gone(club, push_phone):
    ana = push_phone(club.ana).open("/settings/notifications/").tap("Notify me", stays=True)
    expect(ana.page.get_by_text("Notifications are on for this device.")).to_be_visible()

    ana.page.evaluate(CHANGE_STORED, {"name": "browser's subscription", "key": [4, 1, 2]})
    ana.open("/")
    eventually(lambda: is_subscribed(ana, 2))
    assert ana.devices[1].server_key == derive_public_key()

    ana.page.wait_for_load_state("networkidle")
    Subscription.objects.all().delete()
    ana.page.evaluate(CHANGE_STORED, {"name": f"push:{club.ana.user_id}", "at": 0})
    ana.open("/")
    eventually(lambda: is_subscribed(ana, 3))


def test_an_unknown_push_service_is_explained(club, push_phone, settings):
    settings.PUSH_SERVICES = []
    ana = push_phone(club.ana).open("/settings/notifications/").tap("Notify me", stays=True)
    expect(ana.page.get_by_text("The host can add it.")).to_be_visible()
    expect(ana.page.get_by_role("button", name="Notify me")).to_be_enabled()


def test_an_iphone_is_told_of_the_home_screen_and_can_dismiss_that_for_good(evening, club, phone):
    lobby, ana = club.night(club.ana).get_absolute_url(), phone(club.ana)
    ana.context.add_init_script(AN_IPHONE)
    expect(ana.open(lobby).page.get_by_text("Add to Home Screen")).to_be_visible()
    expect(ana.page.get_by_text("Notify me")).to_be_hidden()
    ana.check().tap("No, thanks", stays=True).open(lobby)
    expect(ana.page.locator("#push")).to_be_hidden()
    expect(ana.open("/settings/notifications/").page.get_by_text("Add to Home Screen")).to_be_visible()
