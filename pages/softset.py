from dashboard.views.method_page import method_page
from dashboard.views.softset.view import VIEW

method_page("softset", VIEW)
